package mysql

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"

	"terraform-provider-rowcount/internal/engine"
)

type conn struct {
	*wire
	dialect *engine.Dialect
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
	id, err := c.setUp(ctx, engine.Query{Timeout: s.Timeout}.ServerLimit())
	if err != nil {
		c.Close()
		return nil, err
	}
	c.kill = func(ctx context.Context) {
		// If no second connection can be had, the session's time limit ends the statement.
		if killer, err := dial(ctx, config, s.Dial); err == nil {
			_ = killer.exec(ctx, "KILL "+id)
			_ = killer.driver.Close()
		}
	}
	return c, nil
}

func (c *conn) setUp(ctx context.Context, limit time.Duration) (id string, err error) {
	// For the session: START TRANSACTION READ ONLY lets DROP and TRUNCATE through.
	if err := c.exec(ctx, "SET SESSION TRANSACTION READ ONLY"); err != nil {
		return "", err
	}
	var facts engine.Result
	if err := c.query(ctx, "SELECT CONNECTION_ID(), VERSION(), @@sql_mode LIMIT 1", nil, &facts); err != nil {
		return "", err
	}
	if len(facts.Rows) != 1 {
		return "", errors.New("the server did not say what it is")
	}
	c.mariaDB = strings.Contains(facts.Rows[0][1].Text, "MariaDB")
	c.dialect = dialect(c.mariaDB, facts.Rows[0][2].Text)
	return facts.Rows[0][0].Text, c.configure(ctx, limit)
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

func (c *conn) Dialect() *engine.Dialect { return c.dialect }

func (c *conn) Query(ctx context.Context, q engine.Query, sink engine.Sink) error {
	if limit := q.ServerLimit(); limit != c.limit {
		if err := c.configure(ctx, limit); err != nil {
			c.spoiled = true
			return err
		}
	}
	// A variable, a lock or a stored function can leave something in the session, and the driver cannot reset one.
	text, err := c.dialect.Scan(q.SQL)
	c.spoiled = err != nil || text.Has("@") || text.CallsUnknown()

	if err := c.query(ctx, q.SQL, q.Args, sink); err != nil {
		c.running = !c.driver.IsValid() && (ctx.Err() != nil || engine.FaultOf(err) != engine.Unreachable)
		c.spoiled = c.spoiled || engine.FaultOf(err) == engine.Failed
		return err
	}
	if q.Catalog {
		return nil
	}
	return c.warnings(ctx, sink)
}

func (c *conn) warnings(ctx context.Context, sink engine.Sink) error {
	var shown engine.Result
	if err := c.query(ctx, "SHOW WARNINGS", nil, &shown); err != nil {
		return err
	}
	for _, row := range shown.Rows {
		level, code, message := row[0].Text, row[1].Text, row[2].Text
		// The list outlives a statement that reads no table, so errors and notes may be an earlier one's.
		if level == "Error" || (level == "Note" && code != truncatedValue) {
			continue
		}
		c.spoiled = true
		if code == valueOverPacket || code == rowsExaminedLimit {
			return engine.Errorf(engine.Failed, "the server cut the result short, as it is too large: %s", message)
		}
		sink.Warning(message + " (warning " + code + ")")
	}
	return nil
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
