// Package testdb runs real servers on loopback for tests and benchmarks. A server starts when it is first
// needed; one that cannot start fails the test. Under -short, a test that asks for a server is skipped.
package testdb

import (
	"cmp"
	"fmt"
	"log/slog"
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

	name    string
	dir     string
	program string
}

// recipe is how to start a server of one name.
type recipe struct {
	engine Engine
	start  func() (*Server, error)
}

var recipes = map[string]recipe{
	"postgres":        {Postgres, func() (*Server, error) { return startPostgres("postgres", true) }},
	"postgres-latest": {Postgres, func() (*Server, error) { return startPostgres("postgres-latest", true) }},
	"postgres-oldest": {Postgres, func() (*Server, error) { return startPostgres("postgres-oldest", true) }},
	"postgres-plain":  {Postgres, func() (*Server, error) { return startPostgres("postgres", false) }},
	"pgbouncer":       {Postgres, startPgBouncer},
	"mariadb":         {MySQL, func() (*Server, error) { return startMySQL("mariadbd", true) }},
	"mariadb-plain":   {MySQL, func() (*Server, error) { return startMySQL("mariadbd", false) }},
	"mysql-latest":    {MySQL, func() (*Server, error) { return startMySQL("mysql-latest", true) }},
	"mysql-oldest":    {MySQL, func() (*Server, error) { return startMySQL("mysql-oldest", true) }},
	"sqlite":          {SQLite, func() (*Server, error) { return &Server{Engine: SQLite}, nil }},
	"trino":           {Trino, startTrino},
}

// started holds a sync.OnceValues for each server that has been asked for.
var started sync.Map

func startOnce(key string, start func() (*Server, error)) (*Server, error) {
	once, _ := started.LoadOrStore(key, sync.OnceValues(start))
	return once.(func() (*Server, error))()
}

// Selected names the servers that the shared suite runs on: ROWCOUNT_TEST_SERVERS, or the usual three.
func Selected() []string {
	return strings.Split(cmp.Or(os.Getenv("ROWCOUNT_TEST_SERVERS"), "postgres,mariadb,sqlite"), ",")
}

// SkipIfShort skips a test that needs a server or a CLI.
func SkipIfShort(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("-short starts no server and no CLI")
	}
}

// Start gives the named server.
func Start(t testing.TB, name string) *Server {
	t.Helper()
	return startAs(t, name, name)
}

// Second gives another server like this one, which shares nothing with it.
func (s *Server) Second(t testing.TB) *Server {
	t.Helper()
	return startAs(t, s.name, "second "+s.name)
}

// Private gives a server like this one that no other test uses, so that its global settings may be changed.
func (s *Server) Private(t testing.TB) *Server {
	t.Helper()
	return startAs(t, s.name, s.name+" of "+t.Name())
}

func startAs(t testing.TB, name, key string) *Server {
	t.Helper()
	SkipIfShort(t)
	require.Contains(t, recipes, name)
	s, err := startOnce(key, recipes[name].start)
	require.NoError(t, err, "starting %s", key)
	named := *s
	named.name = name
	return &named
}

// Each runs a test in parallel on a new database of each selected server, or of those of the given engines.
func Each(t *testing.T, test func(*testing.T, *DB), only ...Engine) {
	t.Helper()
	SkipIfShort(t)
	t.Parallel()
	for _, name := range Selected() {
		if len(only) == 0 || slices.Contains(only, recipes[name].engine) {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				test(t, Start(t, name).NewDB(t))
			})
		}
	}
}

// Main runs the tests and stops the servers.
func Main(m *testing.M) {
	slog.SetDefault(slog.New(slog.DiscardHandler)) // the progress of hundreds of comparisons would bury a failure
	code := m.Run()
	if err := stopAll(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}
