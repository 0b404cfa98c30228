package connect

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/sqltext"
)

// DB is one database. It connects when it is first asked something.
type DB struct {
	link    *link
	pool    *pool
	timeout time.Duration
	dialect atomic.Pointer[engine.Dialect]
}

// Open checks the settings without connecting.
func Open(s Settings) (*DB, error) {
	s.Timeout = cmp.Or(s.Timeout, DefaultTimeout)
	l, err := newLink(s)
	if err != nil {
		return nil, err
	}
	p, err := newPool(l.connect, cmp.Or(s.MaxConnections, l.poolSize, DefaultMaxConnections), s.Timeout)
	if err != nil {
		return nil, err
	}
	return &DB{link: l, pool: p, timeout: s.Timeout}, nil
}

// Location identifies the database and holds no secret.
func (db *DB) Location() string { return db.link.Location }

// SearchPath is the search path that the URL or the environment sets, or "". It needs no connection.
func (db *DB) SearchPath() string { return db.link.SearchPath }

// Embedded reports a database that runs in this process.
func (db *DB) Embedded() bool { return db.link.embedded }

// Dialect connects the first time, because a session's modes decide how its SQL reads.
func (db *DB) Dialect(ctx context.Context) (engine.Dialect, error) {
	if d := db.dialect.Load(); d != nil {
		return *d, nil
	}
	l, err := db.pool.acquire(ctx)
	if err != nil {
		return nil, err
	}
	defer db.pool.release(l)
	db.dialect.CompareAndSwap(nil, new(l.Value().Dialect()))
	return *db.dialect.Load(), nil
}

// staleWithin tells a pooled connection that was dead already from a query that was cut off.
const staleWithin = time.Second

// Query runs sql as q describes. A Timeout of 0 is the database's.
func (db *DB) Query(ctx context.Context, sql engine.SQL, q engine.Query, sink engine.Sink) error {
	q.Timeout = cmp.Or(q.Timeout, db.timeout)
	for reconnected := false; ; {
		l, err := db.pool.acquire(ctx)
		if err != nil {
			return err
		}
		dialect := l.Value().Dialect()
		q.SQL, q.Args = engine.Render(dialect, sql)
		watched, start := &watchedSink{Sink: sink}, time.Now()
		err = query(ctx, l.Value(), q, watched)
		took := time.Since(start)
		db.pool.release(l)
		db.log(ctx, dialect, q.SQL, took, err)

		fault := engine.FaultOf(err)
		stale := (fault == engine.Unreachable || fault == engine.Denied) && took < staleWithin && !watched.gotRows
		switch {
		case errors.Is(err, engine.ErrNeedsBinary):
			q.Binary = true
		case stale && !reconnected:
			reconnected = true
			db.CloseIdle() // whatever ended this connection has probably ended the others
		default:
			return err
		}
	}
}

// log leaves out all that may be secret: bound values, strings, comments, and the text of an error, which can quote a value.
func (db *DB) log(ctx context.Context, dialect engine.Dialect, sql string, took time.Duration, err error) {
	if !slog.Default().Enabled(ctx, slog.LevelDebug) {
		return
	}
	outline := "(it does not parse)"
	if text, scanErr := sqltext.Scan(dialect, sql); scanErr == nil {
		outline = text.Outline()
	}
	outcome := "ok"
	switch {
	case ctx.Err() != nil:
		outcome = "cancelled"
	case errors.Is(err, engine.ErrNeedsBinary):
		outcome = "to be run again in the binary protocol"
	case err != nil:
		outcome = engine.FaultOf(err).String()
	}
	slog.DebugContext(ctx, "ran a statement", "database", db.Location(), "sql", outline, "duration", took.String(), "outcome", outcome)
}

func query(ctx context.Context, conn engine.Conn, q engine.Query, sink engine.Sink) error {
	limited, cancel := context.WithTimeout(ctx, q.Timeout)
	defer cancel()
	err := conn.Query(limited, q, sink)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case limited.Err() != nil:
		return engine.Errorf(engine.TimedOut, "the query timed out after %s and was cancelled; raise timeout if it needs longer", q.Timeout)
	}
	return err
}

type watchedSink struct {
	engine.Sink
	gotRows bool
}

func (w *watchedSink) Row(row []engine.Value) error {
	w.gotRows = true
	return w.Sink.Row(row)
}

// Runner runs queries about tables.
func (db *DB) Runner(timeout time.Duration) engine.Runner {
	return func(ctx context.Context, sql engine.SQL) (engine.Result, error) {
		var result engine.Result
		if err := db.Query(ctx, sql, engine.Query{Timeout: timeout, Catalog: true}, &result); err != nil {
			return engine.Result{}, err
		}
		return result, nil
	}
}

// CloseIdle closes the connections that are not in use.
func (db *DB) CloseIdle() { db.pool.closeIdle(0) }

// Close says goodbye to the servers, which log a client that just vanishes. It ends the logins that are under way,
// password_command included, and waits a moment for cancelled queries to be ended on the server.
func (db *DB) Close() {
	db.pool.close()
	if db.link.tunnel != nil {
		db.link.tunnel.drop(nil)
	}
}
