package connect

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"time"

	"terraform-provider-rowcount/internal/engine"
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
	p, err := newPool(l.connect, cmp.Or(s.MaxConnections, DefaultMaxConnections), s.Timeout)
	return &DB{link: l, pool: p, timeout: s.Timeout}, err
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
	for again := true; ; again = false {
		l, err := db.pool.acquire(ctx)
		if err != nil {
			return err
		}
		q.SQL, q.Args = engine.Render(l.Value().Dialect(), sql)
		watched, start := &watchedSink{Sink: sink}, time.Now()
		err = query(ctx, l.Value(), q, watched)
		db.pool.release(l)

		if errors.Is(err, engine.ErrNeedsBinary) {
			q.Binary = true
			return db.Query(ctx, sql, q, sink)
		}
		fault := engine.FaultOf(err)
		stale := (fault == engine.Unreachable || fault == engine.Denied) && time.Since(start) < staleWithin
		if !stale || watched.gotRows || !again {
			return err
		}
		db.CloseIdle() // whatever ended this connection has probably ended the others
	}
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
		err := db.Query(ctx, sql, engine.Query{Timeout: timeout, Catalog: true}, &result)
		return result, err
	}
}

// CloseIdle closes the connections that are not in use.
func (db *DB) CloseIdle() { db.pool.closeIdle(0) }

// Close says goodbye to the servers, which log a client that just vanishes.
func (db *DB) Close() {
	db.CloseIdle()
	if db.link.tunnel != nil {
		db.link.tunnel.drop(nil)
	}
}
