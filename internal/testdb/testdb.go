// Package testdb runs real servers on loopback for tests and benchmarks. A server starts when it is first
// needed; one that cannot start fails the test.
package testdb

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

// Engine is a family of servers that share a dialect.
type Engine string

// The engines.
const (
	Postgres Engine = "postgres"
	MySQL    Engine = "mysql"
	SQLite   Engine = "sqlite"
	Trino    Engine = "trino"
)

// Password is that of every owner. It is as awkward as a password gets.
const Password = "p@ss/w#rd%20 x"

// Server is a running server, or the want of one for SQLite.
type Server struct {
	Engine  Engine
	Address string // host:port
	Direct  string // the same, but past any pooler
	Socket  string
	MariaDB bool

	dir     string
	program string
}

type entry struct {
	engine Engine
	start  func() (*Server, error)
}

var servers = map[string]entry{}

func init() {
	add := func(name string, engine Engine, start func() (*Server, error)) {
		servers[name] = entry{engine, sync.OnceValues(start)}
	}
	add("postgres", Postgres, func() (*Server, error) { return startPostgres("postgres", true) })
	add("postgres-latest", Postgres, func() (*Server, error) { return startPostgres("postgres-latest", true) })
	add("postgres-plain", Postgres, func() (*Server, error) { return startPostgres("postgres", false) })
	add("pgbouncer", Postgres, startPgBouncer)
	add("mariadb", MySQL, func() (*Server, error) { return startMySQL("mariadbd", true) })
	add("mariadb-plain", MySQL, func() (*Server, error) { return startMySQL("mariadbd", false) })
	add("mysql-latest", MySQL, func() (*Server, error) { return startMySQL("mysql-latest", true) })
	add("sqlite", SQLite, func() (*Server, error) { return &Server{Engine: SQLite}, nil })
	add("trino", Trino, startTrino)
}

// Selected names the servers that the shared suite runs on: ROWCOUNT_TEST_SERVERS, or the usual three.
func Selected() []string {
	return strings.Split(cmp.Or(os.Getenv("ROWCOUNT_TEST_SERVERS"), "postgres,mariadb,sqlite"), ",")
}

// Start gives the named server.
func Start(t testing.TB, name string) *Server {
	t.Helper()
	require.Contains(t, servers, name)
	s, err := servers[name].start()
	require.NoError(t, err, "starting %s", name)
	return s
}

// Each runs a test in parallel on a new database of each selected server, or of those of the given engines.
func Each(t *testing.T, test func(*testing.T, *DB), only ...Engine) {
	t.Helper()
	t.Parallel()
	for _, name := range Selected() {
		if len(only) == 0 || slices.Contains(only, servers[name].engine) {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				test(t, Start(t, name).NewDB(t))
			})
		}
	}
}

// Main runs the tests and stops the servers.
func Main(m *testing.M) {
	code := m.Run()
	if err := stopAll(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}
