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
	driver driverConn
	socket *meteredConn
}

type driverConn interface {
	driver.Conn
	driver.QueryerContext
	driver.ExecerContext
	driver.ConnPrepareContext
	driver.Validator
}

// meteredConn stops a row that is too large while it arrives; the driver has no limit of its own.
type meteredConn struct {
	net.Conn
	sinceRow int
}

func (m *meteredConn) Read(p []byte) (int, error) {
	if m.sinceRow > engine.MaxRowBytes {
		return 0, engine.ErrRowTooLarge
	}
	n, err := m.Conn.Read(p)
	m.sinceRow += n
	return n, err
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
	w.driver = conn.(driverConn)
	return w, nil
}

func (w *wire) exec(ctx context.Context, sql string) error {
	if _, err := w.driver.ExecContext(ctx, sql, nil); err != nil {
		return w.queryError(err)
	}
	return nil
}

func (w *wire) query(ctx context.Context, sql string, args []engine.Value, sink engine.Sink) error {
	w.socket.sinceRow = 0
	var rows driver.Rows
	var err error
	if len(args) == 0 {
		rows, err = w.driver.QueryContext(ctx, sql, nil)
	} else {
		var statement driver.Stmt
		if statement, err = w.driver.PrepareContext(ctx, sql); err != nil {
			return w.queryError(err)
		}
		defer statement.Close()
		if statement.NumInput() != len(args) {
			return engine.Errorf(engine.Failed, "the SQL holds a ? parameter; write :name and set variables")
		}
		rows, err = statement.(driver.StmtQueryContext).QueryContext(ctx, engine.Named(args, engine.Value.Scalar))
	}
	if err != nil {
		return w.queryError(err)
	}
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

type rowMeter struct {
	engine.Sink
	socket *meteredConn
}

func (m rowMeter) Row(row []engine.Value) error {
	m.socket.sinceRow = 0
	return m.Sink.Row(row)
}
