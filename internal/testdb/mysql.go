package testdb

import (
	"fmt"
	"path/filepath"
)

func startMySQL(program string, withTLS bool) (*Server, error) {
	server, err := Need(program)
	if err != nil {
		return nil, err
	}
	files := tlsFiles()
	files["init.sql"] = fmt.Sprintf("CREATE USER %s IDENTIFIED BY '%s';\nGRANT ALL ON *.* TO %[1]s WITH GRANT OPTION;\nDROP USER IF EXISTS ''@localhost;\n", owner, Password)
	dir, err := TempDir(files)
	if err != nil {
		return nil, err
	}
	address, port := FreeAddress()
	s := &Server{Engine: MySQL, Address: address, Direct: address, Socket: dir + "/socket", MariaDB: program == "mariadbd", dir: dir}
	base := filepath.Dir(filepath.Dir(server))
	// A server that starts deletes the temporary tables in its tmpdir, those of other servers included.
	common := []string{"--no-defaults", "--basedir=" + base, "--datadir=" + dir + "/data", "--tmpdir=" + dir}
	args := []string{
		"--bind-address=127.0.0.1", "--port=" + port, "--socket=" + s.Socket, "--init-file=" + dir + "/init.sql", "--skip-name-resolve",
		"--skip-log-bin", "--innodb-flush-log-at-trx-commit=0", "--innodb-buffer-pool-size=1G", "--max-connections=300",
		"--max-allowed-packet=1G", "--default-time-zone=+05:30", "--character-set-server=utf8mb4", "--secure-file-priv=" + dir,
	}
	install := unprivileged(dir, server, append(common, "--initialize-insecure")...)
	if s.MariaDB {
		install = unprivileged(dir, base+"/bin/mariadb-install-db", append(common, "--skip-test-db", "--skip-name-resolve", "--force")...)
	} else {
		args = append(args, "--loose-mysqlx=OFF", "--optimizer-switch=block_nested_loop=off") // a hash join would write a Series to disk
	}
	if withTLS {
		args = append(args, "--ssl-ca="+dir+"/ca.pem", "--ssl-cert="+dir+"/server.pem", "--ssl-key="+dir+"/server.key")
	} else {
		args = append(args, "--skip-ssl")
	}
	if err := complete(install); err != nil {
		return nil, err
	}
	return s, serve(unprivileged(dir, server, append(common, args...)...), "KILL", s.ping)
}

// FileDir is where a server may write files.
func (s *Server) FileDir() string { return s.dir }
