package testdb

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// CertificateRole is a role whose members log in to PostgreSQL with a client certificate.
const CertificateRole = "pg_read_all_settings"

// PlainRole is a role whose members PostgreSQL admits only without TLS.
const PlainRole = "pg_signal_backend"

func startPostgres(program string, withTLS bool) (*Server, error) {
	postgres, err := Need(program)
	if err == nil {
		postgres, err = filepath.EvalSymlinks(postgres) // its tools are beside it
	}
	if err != nil {
		return nil, err
	}
	files := tlsFiles()
	files["password"] = Password
	files["hba.conf"] = "local all all trust\nlocal replication all trust\nhost all all 127.0.0.1/32 scram-sha-256\n"
	if withTLS {
		files["hba.conf"] = "hostssl all +" + CertificateRole + " 127.0.0.1/32 cert\nhostssl all +" + PlainRole + " 127.0.0.1/32 reject\n" + files["hba.conf"]
	}
	dir, err := TempDir(files)
	if err != nil {
		return nil, err
	}
	initdb := filepath.Join(filepath.Dir(postgres), "initdb")
	if err := complete(unprivileged(dir, initdb, "-D", "data", "-U", owner, "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8", "--locale=C", "-N")); err != nil {
		return nil, err
	}
	return servePostgres(postgres, dir, dir, withTLS)
}

func servePostgres(postgres, dir, filesDir string, withTLS bool) (*Server, error) {
	address, port := FreeAddress()
	args := []string{"-D", "data", "-h", "127.0.0.1", "-p", port, "-k", dir}
	for _, setting := range []string{
		"fsync=off", "max_connections=200", "timezone=Asia/Kolkata", fmt.Sprint("ssl=", withTLS), "hba_file=" + filesDir + "/hba.conf",
		"ssl_ca_file=" + filesDir + "/ca.pem", "ssl_cert_file=" + filesDir + "/server.pem", "ssl_key_file=" + filesDir + "/server.key",
	} {
		args = append(args, "-c", setting)
	}
	s := &Server{Engine: Postgres, Address: address, Direct: address, Socket: dir, dir: dir, program: postgres}
	return s, serve(unprivileged(dir, postgres, args...), "QUIT", s.ping)
}

// Replica copies a PostgreSQL server as it is now, and starts the copy as a standby. The server must be Private:
// the checkpoint of another copy would remove WAL that this one still needs.
func (s *Server) Replica(t testing.TB) *Server {
	t.Helper()
	dir, err := TempDir(nil)
	require.NoError(t, err)
	port := Port(s.Direct)
	backup := filepath.Join(filepath.Dir(s.program), "pg_basebackup")
	require.NoError(t, complete(unprivileged(dir, backup, "-D", "data", "-h", s.dir, "-p", port, "-U", owner, "-R", "-N", "-c", "fast")))
	replica, err := servePostgres(s.program, dir, s.dir, false)
	require.NoError(t, err)
	return replica
}

func startPgBouncer() (*Server, error) {
	behind, err := startPostgres("postgres", true)
	if err != nil {
		return nil, err
	}
	pgbouncer, err := Need("pgbouncer")
	if err != nil {
		return nil, err
	}
	address, port := FreeAddress()
	behindPort := Port(behind.Address)
	files := tlsFiles()
	files["users"] = fmt.Sprintf("%q %q\n", owner, Password)
	files["pgbouncer.ini"] = fmt.Sprintf(`[databases]
* = host=127.0.0.1 port=%s auth_user=%s
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %s
unix_socket_dir =
pool_mode = transaction
max_client_conn = 500
server_idle_timeout = 2
ignore_startup_parameters = options
auth_type = scram-sha-256
auth_file = users
client_tls_sslmode = allow
client_tls_cert_file = server.pem
client_tls_key_file = server.key
`, behindPort, owner, port)
	dir, err := TempDir(files)
	if err != nil {
		return nil, err
	}
	s := *behind
	s.Address = address
	return &s, serve(unprivileged(dir, pgbouncer, "pgbouncer.ini"), "TERM", listening(address))
}

// Pooled reports a server that is reached through PgBouncer.
func (s *Server) Pooled() bool { return s.Address != s.Direct }
