package testdb

import (
	"crypto/rand"
	"database/sql"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	// The bare drivers write, and are what counts are held against.
	_ "github.com/go-sql-driver/mysql"
	_ "github.com/jackc/pgx/v5/stdlib"
	_ "github.com/ncruces/go-sqlite3/driver"
	_ "github.com/trinodb/trino-go-client/trino"
)

const owner = "owner"

// DB is a database of one test, with a connection that may write.
type DB struct {
	*Server
	Name string // for SQLite, its file
	SQL  *sql.DB

	t testing.TB
}

func (s *Server) open(name string) (*sql.DB, error) {
	switch s.Engine {
	case Postgres:
		u := url.URL{Scheme: "postgres", User: url.UserPassword(owner, Password), Host: s.Direct, Path: name, RawQuery: "sslmode=disable"}
		if name == "" {
			u.Path = "postgres"
		}
		return sql.Open("pgx", u.String()+"&default_query_exec_mode=simple_protocol")
	case MySQL:
		return sql.Open("mysql", fmt.Sprintf("%s:%s@tcp(%s)/%s?tls=preferred", owner, Password, s.Direct, name))
	case Trino:
		return sql.Open("trino", fmt.Sprintf("http://%s@%s?catalog=memory&schema=%s", owner, s.Direct, name))
	default:
		return sql.Open("sqlite3", "file:"+name+"?_pragma=busy_timeout(60000)&_pragma=synchronous(off)")
	}
}

func (s *Server) exec(statement string) error {
	db, err := s.open("")
	if err != nil {
		return err
	}
	defer db.Close()
	_, err = db.Exec(statement)
	return err
}

func (s *Server) ping() error {
	if s.Engine == Trino {
		return s.exec("SELECT count(*) FROM tpch.tiny.nation") // needs a worker, unlike a constant
	}
	return s.exec("SELECT 1")
}

// Unique is a name that no other test has.
func Unique(prefix string) string { return prefix + "_" + strings.ToLower(rand.Text()[:10]) }

// Unmade is a database that does not exist until Create.
func (s *Server) Unmade(t testing.TB) *DB {
	t.Helper()
	return s.unmade(t, Unique("db"))
}

// Namesake makes an empty database of the same name on a second server. A SQLite file gets another folder.
func (db *DB) Namesake() *DB {
	db.t.Helper()
	other := db.Second(db.t).unmade(db.t, db.Name)
	other.Create()
	return other
}

func (s *Server) unmade(t testing.TB, name string) *DB {
	t.Helper()
	db := &DB{Server: s, Name: name, t: t}
	if s.Engine == SQLite {
		db.Name = filepath.Join(t.TempDir(), "test.db")
	}
	var err error
	db.SQL, err = s.open(db.Name)
	require.NoError(t, err)
	t.Cleanup(func() { _ = db.SQL.Close() })
	return db
}

// NewDB makes an empty database.
func (s *Server) NewDB(t testing.TB) *DB {
	t.Helper()
	db := s.Unmade(t)
	db.Create()
	return db
}

// Create makes the database.
func (db *DB) Create() {
	db.t.Helper()
	switch db.Engine {
	case SQLite:
		db.Exec("PRAGMA user_version = 1")
	case Trino:
		require.NoError(db.t, db.exec("CREATE SCHEMA "+db.Name))
	default:
		require.NoError(db.t, db.exec("CREATE DATABASE "+db.Name))
	}
}

// Drop removes the database.
func (db *DB) Drop() {
	db.t.Helper()
	switch db.Engine {
	case SQLite:
		require.NoError(db.t, os.Remove(db.Name))
	case Trino:
		require.NoError(db.t, db.exec("DROP SCHEMA "+db.Name+" CASCADE"))
	case Postgres:
		// PostgreSQL 10 has no WITH (FORCE).
		require.NoError(db.t, db.exec("ALTER DATABASE "+db.Name+" ALLOW_CONNECTIONS false"))
		require.NoError(db.t, db.exec("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '"+db.Name+"'"))
		require.NoError(db.t, db.exec("DROP DATABASE "+db.Name))
	default:
		require.NoError(db.t, db.exec("DROP DATABASE "+db.Name))
	}
}

// AtLeast reports a PostgreSQL or MySQL server of this major version or a later one.
func (db *DB) AtLeast(major int64) bool {
	db.t.Helper()
	if db.Engine == Postgres {
		return db.Int("select current_setting('server_version_num')::int / 10000") >= major
	}
	return db.Int("select cast(substring_index(version(), '.', 1) as signed)") >= major
}

// URL is the owner's, without the password.
func (db *DB) URL() string { return db.URLAt(owner, db.Address) }

// Via is URL for another address.
func (db *DB) Via(address string) string { return db.URLAt(owner, address) }

// URLWith is Via with a password in it.
func (db *DB) URLWith(password, address string) string {
	return db.URLAt(url.UserPassword(owner, password).String(), address)
}

// URLAt is URL for another user and address.
func (db *DB) URLAt(user, address string) string {
	switch db.Engine {
	case SQLite:
		return "sqlite:" + db.Name
	case Trino:
		return fmt.Sprintf("trino://%s@%s/memory/%s", user, address, db.Name)
	default:
		return fmt.Sprintf("%s://%s@%s/%s", db.Engine, user, address, db.Name)
	}
}

// Password is the owner's, where the engine has one.
func (s *Server) Password() string {
	if s.Engine == Trino || s.Engine == SQLite {
		return ""
	}
	return Password
}

// Exec runs statements. Names are written in double quotes for every engine.
func (db *DB) Exec(statements ...string) {
	db.t.Helper()
	for _, statement := range statements {
		db.ExecVerbatim(db.Quoted(statement))
	}
}

// ExecVerbatim leaves double quotes alone, for a statement that holds JSON.
func (db *DB) ExecVerbatim(statement string) {
	db.t.Helper()
	_, err := db.SQL.Exec(statement)
	require.NoError(db.t, err, "%.2000s", statement)
}

// Quoted turns double quotes into the engine's own.
func (s *Server) Quoted(text string) string {
	if s.Engine == MySQL {
		return strings.ReplaceAll(text, `"`, "`")
	}
	return text
}

// Int gives a query's one number.
func (db *DB) Int(query string) (n int64) {
	db.t.Helper()
	require.NoError(db.t, db.SQL.QueryRow(db.Quoted(query)).Scan(&n), query)
	return n
}

// Schema is the one that unqualified names are in.
func (db *DB) Schema() string {
	switch db.Engine {
	case Postgres:
		return "public"
	case SQLite:
		return "main"
	default:
		return db.Name
	}
}
