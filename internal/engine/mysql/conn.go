package mysql

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/sqltext"
)

type conn struct {
	*wire
	dialect engine.Dialect
	mariaDB bool
	limit   time.Duration // the session's time limit
	spoiled bool
	running bool // the server may still be at work on an abandoned statement
	kill    func(context.Context)
}

func connect(ctx context.Context, config *mysql.Config, s engine.Session) (engine.Conn, error) {
	w, err := dial(ctx, config, s.Dial)
	if err != nil {
		return nil, err
	}
	c := &conn{wire: w}
	ours, err := c.setUp(ctx, engine.Query{Timeout: s.Timeout}.ServerLimit())
	if err != nil {
		c.Close()
		return nil, err
	}
	c.kill = func(ctx context.Context) {
		// If no second connection can be had, the session's time limit ends the statement.
		killer, err := dial(ctx, config, s.Dial)
		if err != nil {
			return
		}
		defer killer.driver.Close()
		// Behind a load balancer this may be another server, where the id is a stranger's.
		if theirs, err := killer.facts(ctx); err == nil && theirs.server == ours.server {
			_ = killer.exec(ctx, "KILL QUERY "+ours.id)
		}
	}
	return c, nil
}

type facts struct{ id, server, version, sqlMode string }

func (w *wire) facts(ctx context.Context) (facts, error) {
	var result engine.Result
	err := w.query(ctx, "SELECT CONNECTION_ID(), CONCAT_WS(' ', @@hostname, @@port, @@server_id), VERSION(), @@sql_mode LIMIT 1", nil, &result)
	if err != nil || len(result.Rows) != 1 {
		return facts{}, cmp.Or(err, errors.New("the server did not say what it is"))
	}
	row := result.Rows[0]
	return facts{row[0].Text, row[1].Text, row[2].Text, row[3].Text}, nil
}

func (c *conn) setUp(ctx context.Context, limit time.Duration) (f facts, err error) {
	// For the session: START TRANSACTION READ ONLY lets DROP and TRUNCATE through.
	if err := c.exec(ctx, "SET SESSION TRANSACTION READ ONLY"); err != nil {
		return f, err
	}
	if f, err = c.facts(ctx); err != nil {
		return f, err
	}
	c.mariaDB = strings.Contains(f.version, "MariaDB")
	c.dialect = newDialect(c.mariaDB, f.sqlMode)
	return f, c.configure(ctx, limit)
}

// configure also overrides two server defaults that would give stale and cut-off results.
func (c *conn) configure(ctx context.Context, limit time.Duration) error {
	setting := fmt.Sprintf("max_execution_time = %d", min(limit.Milliseconds(), 1<<32-1))
	if c.mariaDB {
		setting = fmt.Sprintf("max_statement_time = %.3f", limit.Seconds())
	}
	c.limit = limit
	return c.exec(ctx, "SET SESSION autocommit = 1, sql_select_limit = "+allRows+", "+setting)
}

func (c *conn) Dialect() engine.Dialect { return c.dialect }

func (c *conn) Query(ctx context.Context, q engine.Query, sink engine.Sink) error {
	if limit := q.ServerLimit(); limit != c.limit {
		if err := c.configure(ctx, limit); err != nil {
			c.spoiled = true
			return err
		}
	}
	// A variable, a lock or a stored function can leave something in the session, and the driver cannot reset one.
	text, err := sqltext.Scan(c.dialect, q.SQL)
	c.spoiled = err != nil || text.Has("@") || text.CallsUnknown()

	tally := &warningTally{Sink: sink}
	if q.Count && c.mariaDB {
		q.SQL, sink = tallied(q.SQL), tally
	}
	if err := c.query(ctx, q.SQL, q.Args, sink); err != nil {
		c.running = !c.driver.IsValid() && (ctx.Err() != nil || engine.FaultOf(err) != engine.Unreachable)
		c.spoiled = c.spoiled || engine.FaultOf(err) == engine.Failed
		return err
	}
	if q.Catalog || tally.none {
		return nil
	}
	return c.warnings(ctx, sink)
}

func (c *conn) Reusable() bool { return !c.spoiled && c.driver.IsValid() }

func (c *conn) Close() {
	_ = c.driver.Close()
	if c.running {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		c.kill(ctx)
	}
}
