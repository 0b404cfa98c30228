package sqlite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/ext/fts5"
	"github.com/ncruces/go-sqlite3/ext/rtree"
	"github.com/ncruces/go-sqlite3/util/sql3util"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/sqltext"
)

type conn struct {
	db       *sqlite3.Conn
	path     string
	file     fs.FileInfo // as it was when opened
	extended bool        // the modules for virtual tables are registered
	discard  bool
}

func (c *conn) Dialect() engine.Dialect { return newDialect() }

func (c *conn) Query(ctx context.Context, q engine.Query, sink engine.Sink) (err error) {
	if c.replaced() {
		fresh, err := open(c.path)
		if err != nil {
			c.discard = true
			return err
		}
		c.Close()
		*c = *fresh
	}
	if err := q.CheckArgs(c.db.Limit(sqlite3.LIMIT_VARIABLE_NUMBER, -1)); err != nil {
		return err
	}
	// The library panics when SQLite's memory runs out, and on some failures to read a file.
	defer func() {
		if cause := recover(); cause != nil {
			c.discard = true
			err = engine.Errorf(engine.Failed, "SQLite stopped, probably at a value that is too large: %v", cause)
		}
	}()
	c.db.SetInterrupt(ctx)
	defer c.db.SetInterrupt(context.Background())
	if !c.extended {
		// Not when opening: this reads the schema, so it may wait for a writer, and must be able to time out.
		if err := cmp.Or(fts5.Register(c.db), rtree.Register(c.db), registerFTS4(c.db)); err != nil {
			c.discard = true
			return describe(err)
		}
		c.extended = true
	}
	statement, rest, err := c.db.Prepare(q.SQL)
	if err != nil && strings.Contains(err.Error(), "should this be a string literal") {
		statement, rest, err = c.prepareForOldViews(q.SQL, err)
	}
	if err != nil {
		return describe(err)
	}
	defer statement.Close()
	if statement == nil || rest != "" || statement.ColumnCount() == 0 {
		// SQLite ignores a misspelt pragma, which would then count 0 rows. A setting may have been changed, too.
		c.discard = true
		return engine.Errorf(engine.Failed, "the SQL is not one query that returns rows; is the pragma spelt right?")
	}
	if err := bind(statement, q.Args); err != nil {
		return err
	}
	return stream(statement, sink)
}

// prepareForOldViews lets a view in the file write a string in double quotes, as SQLite used to allow. The names in
// the statement itself get backquotes, which never make a string, so a misspelt one is still an error.
func (c *conn) prepareForOldViews(sql string, cause error) (statement *sqlite3.Stmt, rest string, err error) {
	tokens, err := newDialect().Tokenize(sql)
	if err != nil {
		return nil, "", cause
	}
	var strict strings.Builder
	for _, token := range tokens {
		if strings.HasPrefix(token.Text, `"`) {
			token.Text = backquote(sql3util.Unquote(token.Text))
		}
		strict.WriteString(token.Text)
	}
	c.discard = true // no other statement may run under this setting
	if _, err := c.db.Config(sqlite3.DBCONFIG_DQS_DML, true); err != nil {
		return nil, "", err
	}
	statement, rest, err = c.db.Prepare(strict.String())
	if err == nil {
		return statement, rest, nil
	}
	if _, name, missing := strings.Cut(err.Error(), "no such column: "); missing {
		err = fmt.Errorf(`no such column: "%s"; if it is a string, write it in single quotes`, name)
	}
	return nil, "", err
}

func backquote(name string) string { return sqltext.Lexer{NameQuotes: "`"}.Quote(name) }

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

func (c *conn) Reusable() bool { return !c.discard }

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
