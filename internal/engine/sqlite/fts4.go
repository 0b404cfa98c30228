package sqlite

import (
	"errors"
	"fmt"
	"strings"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/util/sql3util"
)

// registerFTS4 stands in for the FTS3 and FTS4 modules, which the library lacks. It reads a table's rows from the
// ordinary table that stores them. It cannot search, so MATCH is an error.
func registerFTS4(db *sqlite3.Conn) error {
	for _, module := range []string{"fts3", "fts4"} {
		//nolint:staticcheck // its successor is a generic method, which Go 1.26 does not have
		if err := sqlite3.CreateModule(db, module, openFTS4, openFTS4); err != nil {
			return err
		}
	}
	return nil
}

type fts4Table struct {
	db   *sqlite3.Conn
	rows string // a query for the docid and then each column
	// unreadable says why the rows cannot be read, or is nil.
	unreadable error
}

func openFTS4(db *sqlite3.Conn, _, _, name string, args ...string) (*fts4Table, error) {
	quote := newDialect().Quote
	columns, options, err := parseFTS4(args)
	if err != nil {
		return nil, err
	}
	t := &fts4Table{db: db, rows: "SELECT * FROM " + quote(name+"_content")}
	content, external := options["content"]
	switch {
	case options["compress"] != "", external && content == "":
		t.unreadable = fmt.Errorf("the full-text table %s does not store its rows as they are, so they cannot be read", name)
	case external:
		t.rows = fmt.Sprintf("SELECT rowid, %s FROM %s", strings.Join(columns, ", "), quote(content))
	}
	declaration := fmt.Sprintf("CREATE TABLE x (docid HIDDEN, %s, %s HIDDEN)", strings.Join(columns, ", "), quote(name))
	if err := errors.Join(db.DeclareVTab(declaration), db.VTabConfig(sqlite3.VTAB_INNOCUOUS)); err != nil {
		return nil, err
	}
	return t, nil
}

// parseFTS4 divides the module's arguments into columns, quoted, and options.
func parseFTS4(args []string) (columns []string, options map[string]string, err error) {
	options = map[string]string{}
	for _, arg := range args {
		tokens, err := newDialect().Tokenize(strings.TrimSpace(arg))
		if err != nil {
			return nil, nil, err
		}
		switch {
		case len(tokens) == 0, len(tokens) > 1 && tokens[0].Is("tokenize"):
		case strings.Contains(arg, "="):
			key, value := sql3util.NamedArg(arg)
			options[strings.ToLower(key)] = sql3util.Unquote(value)
		default:
			columns = append(columns, backquote(sql3util.Unquote(tokens[0].Text)))
		}
	}
	if len(columns) == 0 {
		if options["content"] != "" {
			return nil, nil, errors.New("an FTS4 table that takes its columns from another table is not supported")
		}
		columns = []string{"content"}
	}
	return columns, options, nil
}

// ShadowTables makes the catalog list the tables that store this one as its parts.
func (*fts4Table) ShadowTables() {}

func (*fts4Table) BestIndex(*sqlite3.IndexInfo) error { return nil }

func (t *fts4Table) Open() (sqlite3.VTabCursor, error) {
	if t.unreadable != nil {
		return nil, t.unreadable
	}
	statement, _, err := t.db.Prepare(t.rows)
	if err != nil {
		return nil, err
	}
	return &fts4Cursor{statement: statement}, nil
}

type fts4Cursor struct {
	statement *sqlite3.Stmt
	more      bool
}

func (c *fts4Cursor) Filter(int, string, ...sqlite3.Value) error {
	if err := c.statement.Reset(); err != nil {
		return err
	}
	return c.Next()
}

func (c *fts4Cursor) Next() error {
	c.more = c.statement.Step()
	return c.statement.Err()
}

func (c *fts4Cursor) EOF() bool { return !c.more }

func (c *fts4Cursor) Column(ctx sqlite3.Context, n int) error {
	if n < c.statement.ColumnCount() {
		ctx.ResultValue(c.statement.ColumnValue(n))
	}
	return nil
}

func (c *fts4Cursor) RowID() (int64, error) { return c.statement.ColumnInt64(0), nil }

func (c *fts4Cursor) Close() error { return c.statement.Close() }
