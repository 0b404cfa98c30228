package sqlite

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/ext/fts5"
	"github.com/ncruces/go-sqlite3/ext/rtree"

	"terraform-provider-rowcount/internal/engine"
)

type conn struct {
	db       *sqlite3.Conn
	path     string
	file     fs.FileInfo // as it was when opened
	extended bool        // FTS5 and R-Tree are registered
	spoiled  bool
}

func (c *conn) Dialect() engine.Dialect { return newDialect() }

func (c *conn) Query(ctx context.Context, q engine.Query, sink engine.Sink) (err error) {
	if c.replaced() {
		fresh, err := open(c.path)
		if err != nil {
			c.spoiled = true
			return err
		}
		c.Close()
		*c = *fresh
	}
	// The library panics when SQLite's memory runs out, and on some failures to read a file.
	defer func() {
		if cause := recover(); cause != nil {
			c.spoiled, err = true, engine.Errorf(engine.Failed, "SQLite stopped, probably at a value that is too large: %v", cause)
		}
	}()
	c.db.SetInterrupt(ctx)
	defer c.db.SetInterrupt(context.Background())
	if !c.extended {
		// Not when opening: this reads the schema, so it may wait for a writer, and must be able to time out.
		if err := cmp.Or(fts5.Register(c.db), rtree.Register(c.db)); err != nil {
			c.spoiled = true
			return describe(err)
		}
		c.extended = true
	}
	statement, rest, err := c.db.Prepare(q.SQL)
	if err != nil {
		return describe(err)
	}
	defer statement.Close()
	if statement == nil || rest != "" || statement.ColumnCount() == 0 {
		// SQLite ignores a misspelt pragma, which would then count 0 rows. A setting may have been changed, too.
		c.spoiled = true
		return engine.Errorf(engine.Failed, "the SQL is not one query that returns rows; is the pragma spelt right?")
	}
	if err := bind(statement, q.Args); err != nil {
		return err
	}
	return stream(statement, sink)
}

// replaced notices a file that was deleted or copied over, which an open connection would not.
func (c *conn) replaced() bool {
	if c.file == nil {
		return false
	}
	now, err := os.Stat(c.path)
	return err != nil || !os.SameFile(c.file, now) || !now.ModTime().Equal(c.file.ModTime()) || now.Size() != c.file.Size()
}

func bind(statement *sqlite3.Stmt, args []engine.Value) error {
	for i := range statement.BindCount() {
		// SQLite would take a parameter of the user's own as NULL.
		if name := statement.BindName(i + 1); name != "" || i >= len(args) {
			return engine.Errorf(engine.Failed, "the SQL holds a parameter (%s) that has no value; write :name and set variables", cmp.Or(name, "?"))
		}
		var err error
		n, whole := args[i].Int64()
		switch v := args[i]; {
		case whole:
			err = statement.BindInt64(i+1, n)
		case v.Kind == engine.Number:
			f, _ := strconv.ParseFloat(v.Text, 64) // as SQLite reads the same literal
			err = statement.BindFloat(i+1, f)
		case v.Kind == engine.Bool:
			err = statement.BindBool(i+1, v.Text == "true")
		default:
			err = statement.BindText(i+1, v.Text)
		}
		if err != nil {
			return describe(err)
		}
	}
	return nil
}

func (c *conn) Reusable() bool { return !c.spoiled }

func (c *conn) Close() { _ = c.db.Close() }

// describe reads the message where it must: SQLite has one code for all faults in SQL.
func describe(err error) error {
	message := strings.TrimPrefix(strings.TrimPrefix(err.Error(), "sqlite3: "), "SQL logic error: ")
	fault := engine.Failed
	switch {
	case errors.Is(err, sqlite3.TOOBIG), errors.Is(err, sqlite3.NOMEM):
		return engine.ErrRowTooLarge
	case errors.Is(err, sqlite3.AUTH):
		message = "this pragma changes something, but only a query that reads may run"
	case errors.Is(err, sqlite3.BUSY):
		fault = engine.TimedOut
	case strings.HasPrefix(message, "no such table"):
		fault = engine.MissingTable
	case strings.HasPrefix(message, "no such column"):
		fault = engine.MissingColumn
	}
	return engine.Errorf(fault, "%s", message)
}
