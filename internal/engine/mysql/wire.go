package mysql

import (
	"context"
	"database/sql/driver"
	"net"

	"github.com/go-sql-driver/mysql"

	"terraform-provider-rowcount/internal/engine"
)

// wire is one connection as the driver gives it, with nothing set up.
type wire struct {
	driver   driverConn
	socket   *meteredConn
	greeting greeting
}

type driverConn interface {
	driver.Conn
	driver.QueryerContext
	driver.ExecerContext
	driver.ConnPrepareContext
	driver.Validator
}

func dial(ctx context.Context, config *mysql.Config, reach engine.DialFunc) (*wire, error) {
	w := &wire{}
	config = config.Clone()
	config.DialFunc = func(ctx context.Context, network, address string) (net.Conn, error) {
		socket, err := reach(ctx, network, address)
		if err != nil {
			return nil, err
		}
		w.socket = &meteredConn{Conn: socket}
		return w.socket, nil
	}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	conn, err := connector.Connect(ctx)
	if err != nil {
		return nil, connectError(err)
	}
	w.driver, w.greeting = conn.(driverConn), parseGreeting(w.socket.first)
	return w, nil
}

func (w *wire) exec(ctx context.Context, sql string) error {
	if _, err := w.driver.ExecContext(ctx, sql, nil); err != nil {
		return w.queryError(err)
	}
	return nil
}

// rows runs one of our own small queries.
func (w *wire) rows(ctx context.Context, sql string, args ...engine.Value) ([][]engine.Value, error) {
	var result engine.Result
	if err := w.query(ctx, statement{sql: sql, args: args}, &result); err != nil {
		return nil, err
	}
	return result.Rows, nil
}

// statement is sent as text, unless it has bound values or asks for the binary protocol.
type statement struct {
	sql    string
	args   []engine.Value
	binary bool
	// exact refuses a FLOAT that arrives as text, which has only six digits, with engine.ErrNeedsBinary.
	exact bool
	// afterPrepare, if not nil, is called between preparing the statement and running it.
	afterPrepare func() error
}

func (w *wire) query(ctx context.Context, s statement, sink engine.Sink) error {
	w.socket.sinceRow = 0
	if s.binary || len(s.args) > 0 {
		return w.queryPrepared(ctx, s, sink)
	}
	rows, err := w.driver.QueryContext(ctx, s.sql, nil)
	if err != nil {
		return w.queryError(err)
	}
	if s.exact && hasFloat(rows) {
		if err := w.stream(rows, &discarder{rowsLeft: rowsWorthDraining}); err != nil {
			return err
		}
		return engine.ErrNeedsBinary
	}
	return w.stream(rows, sink)
}

func (w *wire) queryPrepared(ctx context.Context, s statement, sink engine.Sink) error {
	prepared, err := w.driver.PrepareContext(ctx, s.sql)
	if err != nil {
		return w.queryError(err)
	}
	defer prepared.Close()
	if prepared.NumInput() != len(s.args) {
		return engine.Errorf(engine.Failed, "the SQL holds a ? parameter; write :name and set variables")
	}
	if s.afterPrepare != nil {
		if err := s.afterPrepare(); err != nil {
			return err
		}
	}
	rows, err := prepared.(driver.StmtQueryContext).QueryContext(ctx, engine.Named(s.args, engine.Value.Scalar))
	if err != nil {
		return w.queryError(err)
	}
	return w.stream(rows, sink)
}

func (w *wire) stream(rows driver.Rows, sink engine.Sink) error {
	if err := engine.Stream(rows, types, rowMeter{sink, w.socket}, w.queryError); err != nil {
		_ = w.socket.Close() // or Close would read every remaining row
		_ = rows.Close()
		_ = w.driver.Close()
		return err
	}
	if err := rows.Close(); err != nil {
		return w.queryError(err)
	}
	return nil
}

func hasFloat(rows driver.Rows) bool {
	for i := range rows.Columns() {
		if rows.(driver.RowsColumnTypeDatabaseTypeName).ColumnTypeDatabaseTypeName(i) == "FLOAT" {
			return true
		}
	}
	return false
}

// rowsWorthDraining is about how many rows can be read in the time that a new connection takes.
const rowsWorthDraining = 10_000

// discarder reads a result only to be rid of it. After rowsLeft rows it gives up the connection instead.
type discarder struct{ rowsLeft int64 }

func (*discarder) Columns([]engine.Column) bool { return false }

func (d *discarder) Row([]engine.Value) error {
	d.rowsLeft--
	if d.rowsLeft < 0 {
		return engine.ErrNeedsBinary
	}
	return nil
}

func (*discarder) Warning(string) {}
