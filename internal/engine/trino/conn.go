package trino

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"net/http"

	"github.com/trinodb/trino-go-client/trino"

	"terraform-provider-rowcount/internal/engine"
)

// conn needs no read-only transaction: a Trino query cannot hold a write, and only queries are let through.
type conn struct {
	driver    driver.Conn
	transport *http.Transport
	dialect   engine.Dialect
	discard   bool
}

func (c *conn) Dialect() engine.Dialect { return c.dialect }

// maxArgs is the other servers' limit. Trino's own is on the length of a query, which then holds the values.
const maxArgs = 1<<16 - 1

func (c *conn) Query(ctx context.Context, q engine.Query, sink engine.Sink) error {
	if err := q.CheckArgs(maxArgs); err != nil {
		return err
	}
	err := c.query(ctx, q, sink)
	c.discard = engine.FaultOf(err) == engine.Unreachable || engine.FaultOf(err) == engine.Denied
	return err
}

func (c *conn) query(ctx context.Context, q engine.Query, sink engine.Sink) error {
	statement, err := c.driver.(driver.ConnPrepareContext).PrepareContext(ctx, q.SQL)
	if err != nil {
		return describe(err)
	}
	defer statement.Close()
	ctx, abandon := context.WithCancel(ctx)
	defer abandon()
	// Without skip_redundant_sort, a filter around the user's query would drop its ORDER BY.
	session := fmt.Sprintf("query_max_run_time=%dms,skip_redundant_sort=false", q.ServerLimit().Milliseconds())
	args := append(engine.Named(q.Args, argument), driver.NamedValue{Name: "X-Trino-Session", Value: session})
	rows, err := statement.(driver.StmtQueryContext).QueryContext(ctx, args)
	if err != nil {
		return describe(err)
	}
	err = engine.Stream(rows, types, sink, describe)
	_ = rows.Close() // cancels a query that has rows left
	return err
}

func argument(v engine.Value) any {
	if v.Kind == engine.Number {
		return trino.Numeric(v.Text)
	}
	return v.Scalar()
}

func (c *conn) Reusable() bool { return !c.discard }

func (c *conn) Close() {
	if c.driver != nil {
		_ = c.driver.Close()
	}
	c.transport.CloseIdleConnections()
}

var errDenied = engine.Errorf(engine.Denied, "the server refused the user or password")

var faults = map[string]engine.Fault{
	"TABLE_NOT_FOUND":    engine.MissingTable,
	"SCHEMA_NOT_FOUND":   engine.MissingTable,
	"COLUMN_NOT_FOUND":   engine.MissingColumn,
	"AMBIGUOUS_NAME":     engine.DuplicateColumn,
	"QUERY_QUEUE_FULL":   engine.Busy,
	"SERVER_STARTING_UP": engine.Unreachable,
	"NO_NODES_AVAILABLE": engine.Unreachable,
}

func describe(err error) error {
	if server, ok := errors.AsType[*trino.ErrTrino](err); ok {
		return engine.Errorf(faults[server.ErrorName], "%s (%s)", server.Message, server.ErrorName)
	}
	failed, ok := errors.AsType[*trino.ErrQueryFailed](err)
	switch {
	case errors.Is(err, trino.ErrQueryCancelled):
		return errors.New("the query was cancelled on the server")
	case ok && failed.StatusCode == http.StatusUnauthorized:
		return errDenied
	case ok && failed.StatusCode >= 300 && failed.StatusCode < 500:
		return err
	}
	return engine.Lost(err)
}
