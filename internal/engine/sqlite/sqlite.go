// Package sqlite is the embedded engine, on ncruces/go-sqlite3's native API, which converts no values.
package sqlite

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ncruces/go-sqlite3"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/sqltext"
)

// Driver is the engine.
type Driver struct{}

// Name is for messages.
func (Driver) Name() string { return "SQLite" }

// Languages has only one.
func (Driver) Languages() []sqltext.Language { return []sqltext.Language{newDialect()} }

// IsEmbedded marks the driver as engine.Embedded.
func (Driver) IsEmbedded() {}

const inMemory = ":memory:"

// Prepare checks an address.
func (Driver) Prepare(a engine.Address) (engine.Connector, error) {
	return engine.Connector{
		Location: "sqlite:" + filepath.ToSlash(filepath.Clean(a.Path)),
		Connect:  func(context.Context, engine.Session) (engine.Conn, error) { return open(a.Path) },
	}, nil
}

func open(path string) (*conn, error) {
	c := &conn{path: path}
	if path != inMemory {
		file, err := os.Stat(path)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, engine.Errorf(engine.Unreachable, "the file does not exist")
		}
		if err != nil {
			return nil, err
		}
		c.file = file
	}
	db, err := sqlite3.OpenFlags(path, sqlite3.OPEN_READONLY)
	if err != nil {
		return nil, describe(err)
	}
	c.db = db
	if err := guard(c.db); err != nil {
		c.Close()
		return nil, describe(err)
	}
	return c, nil
}

func guard(db *sqlite3.Conn) error {
	db.Limit(sqlite3.LIMIT_ATTACHED, 0)                  // ATTACH and VACUUM INTO write files
	_, err := db.Config(sqlite3.DBCONFIG_DQS_DML, false) // or a misspelt "column" is a string
	return errors.Join(err,
		db.Exec("PRAGMA query_only = 1"),
		db.SetAuthorizer(authorize),
		db.BusyHandler(func(_ context.Context, attempt int) bool {
			time.Sleep(time.Duration(min(attempt+1, 20)) * time.Millisecond)
			return true // the query's context ends the wait
		}))
}

// With an argument, any pragma but these sets something. Without one, only a few act.
var (
	inspecting = []string{
		"foreign_key_check", "foreign_key_list", "index_info", "index_list", "index_xinfo", "integrity_check",
		"quick_check", "table_info", "table_list", "table_xinfo",
	}
	acting = []string{"incremental_vacuum", "optimize", "shrink_memory", "wal_checkpoint"}
)

func authorize(action sqlite3.AuthorizerActionCode, name, argument, _, _ string) sqlite3.AuthorizerReturnCode {
	if action != sqlite3.AUTH_PRAGMA {
		return sqlite3.AUTH_OK
	}
	name = strings.ToLower(name)
	if slices.Contains(inspecting, name) || argument == "" && !slices.Contains(acting, name) {
		return sqlite3.AUTH_OK
	}
	return sqlite3.AUTH_DENY
}
