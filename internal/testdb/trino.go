package testdb

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

func startTrino() (*Server, error) {
	launcher, err := Need("trino")
	if err != nil {
		return nil, err
	}
	prefix := filepath.Dir(filepath.Dir(launcher))
	home := prefix + "/opt/trino-server"
	address, port := FreeAddress()
	dir, err := TempDir(map[string]string{
		"etc/catalog/memory.properties": "connector.name=memory\nmemory.max-data-per-node=512MB\n",
		"etc/catalog/tpch.properties":   "connector.name=tpch\n",
		"plugin/.keep":                  "",
		"etc/config.properties": fmt.Sprintf(`coordinator=true
node.environment=test
node.bind-ip=127.0.0.1
node.internal-address=127.0.0.1
http-server.http.port=%s
http-server.log.enabled=false
discovery.uri=http://%s
plugin.dir=plugin
`, port, address),
	})
	if err != nil {
		return nil, err
	}
	// All the other plugins would take a minute to load.
	if err := errors.Join(os.Symlink(home+"/plugin/memory", dir+"/plugin/memory"), os.Symlink(home+"/plugin/tpch", dir+"/plugin/tpch")); err != nil {
		return nil, err
	}
	s := &Server{Engine: Trino, Address: address, Direct: address}
	java := unprivileged(dir, prefix+"/bin/java", "-Xmx2G", "-XX:+UseG1GC", "-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=256M",
		"-Djdk.attach.allowAttachSelf=true", "-Dfile.encoding=UTF-8", "-Duser.timezone=Asia/Kolkata", "-Dconfig=etc/config.properties",
		"-cp", home+"/lib/*", "io.trino.server.TrinoServer")
	return s, serve(java, "KILL", s.ping)
}
