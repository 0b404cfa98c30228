package mysql

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"sync"
	"time"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/sqltext"
)

// database is what the connections to one database share.
type database struct {
	collation    string // from the URL
	capabilities engine.Capabilities
	columns      columnCache

	mu     sync.Mutex
	server *server
}

// learn asks the server what it is, unless another connection has.
func (d *database) learn(ctx context.Context, w *wire) (*server, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.server != nil {
		return d.server, nil
	}
	// A proxy may name itself in the greeting and the server behind it in @@version.
	if err := refuseWritable(w.greeting.version); err != nil {
		return nil, err
	}
	s, err := askServer(ctx, w)
	if err != nil {
		return nil, err
	}
	if err := refuseWritable(s.version); err != nil {
		return nil, err
	}
	d.server = s
	return s, nil
}

type conn struct {
	*wire
	database *database
	server   *server
	dialect  dialect
	dial     func(context.Context) (*wire, error)
	tag      string // a comment before each statement, which only this connection writes

	timeLimit      time.Duration // of the session
	listedWarnings int64         // the most that SHOW WARNINGS gives
	discard        bool          // the session may have been changed
	running        bool          // the server may still be at work on an abandoned statement
}

func (d *database) connect(ctx context.Context, dial func(context.Context) (*wire, error), timeout time.Duration) (engine.Conn, error) {
	w, err := dial(ctx)
	if err != nil {
		return nil, err
	}
	c := &conn{wire: w, database: d, dial: dial, tag: "/* rowcount " + rand.Text() + " */ ", timeLimit: engine.Query{Timeout: timeout}.ServerLimit()}
	if err := c.setUp(ctx); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func (c *conn) setUp(ctx context.Context) error {
	server, err := c.database.learn(ctx, c.wire)
	if err != nil {
		return err
	}
	c.server, c.dialect = server, newDialect(server.isMariaDB(), server.sqlMode)
	wanted, capabilities := server.settings(c.database.collation, c.timeLimit), &c.database.capabilities
	err = c.set(ctx, capabilities.Supported(wanted)...)
	if err != nil && engine.FaultOf(err) == engine.Failed {
		try := func(s engine.Setting) error { return c.set(ctx, s) }
		if err := capabilities.Learn(server.version, wanted, try); err != nil {
			return err
		}
		err = c.set(ctx, capabilities.Supported(wanted)...)
	}
	c.listedWarnings = server.maxErrorCount
	if slices.Contains(capabilities.Supported(wanted), longerWarningList) {
		c.listedWarnings = listedWarnings
	}
	return err
}

func (c *conn) Dialect() engine.Dialect { return c.dialect }

// maxArgs is the protocol's limit.
const maxArgs = 1<<16 - 1

func (c *conn) Query(ctx context.Context, q engine.Query, sink engine.Sink) error {
	if err := q.CheckArgs(maxArgs); err != nil {
		return err
	}
	text, err := sqltext.Scan(c.dialect, q.SQL)
	if err != nil {
		return err
	}
	// A variable, a lock or a stored function can leave something in the session, and the driver cannot reset one.
	c.discard = text.Has("@") || text.CallsUnknown(c.server.ownFunctions()...)
	err = c.run(ctx, q, text, sink)
	if err != nil {
		c.running = !c.driver.IsValid() && (ctx.Err() != nil || engine.FaultOf(err) != engine.Unreachable)
		c.discard = c.discard || engine.FaultOf(err) == engine.Failed && !errors.Is(err, engine.ErrNeedsBinary)
	}
	return err
}

func (c *conn) run(ctx context.Context, q engine.Query, text sqltext.Text, sink engine.Sink) error {
	if err := c.limitTime(ctx, q.ServerLimit()); err != nil {
		return err
	}
	if q.Catalog {
		return c.query(ctx, statement{sql: c.tag + q.SQL, args: q.Args, binary: q.Binary}, sink)
	}
	s := statement{sql: q.SQL, args: q.Args, binary: q.Binary, exact: true}
	reportWarnings := func() error { return c.reportWarnings(ctx, text, sink) }
	// MySQL converts a literal when it prepares the statement, and has forgotten the warning by the end.
	if !c.server.isMariaDB() && slices.ContainsFunc(text.Tokens, sqltext.Token.IsString) {
		s.afterPrepare = reportWarnings
	}
	rows, tally := sink, &warningTally{Sink: sink}
	if sql, ok := withWarningTally(text); ok && q.Count && c.server.isMariaDB() {
		s.sql, rows = sql, tally
	}
	s.sql = c.sqlToSend(q, s.sql)
	if err := c.query(ctx, s, rows); err != nil {
		return err
	}
	if !tally.none {
		if err := reportWarnings(); err != nil {
			return err
		}
	}
	return c.reportTextUsedAsNumbers(ctx, q, text, sink)
}

// sqlToSend completes a form of the query's SQL.
func (c *conn) sqlToSend(q engine.Query, sql string) string {
	if q.LongAggregates {
		sql = c.server.withLongAggregates(sql)
	}
	return c.tag + sql
}

func (c *conn) limitTime(ctx context.Context, limit time.Duration) error {
	if limit == c.timeLimit {
		return nil
	}
	if err := c.set(ctx, c.database.capabilities.Supported([]engine.Setting{c.server.timeLimit(limit)})...); err != nil {
		return err
	}
	c.timeLimit = limit
	return nil
}

func (c *conn) Reusable() bool { return !c.discard && c.driver.IsValid() }

func (c *conn) Close() {
	_ = c.driver.Close()
	if c.running {
		c.kill()
	}
}
