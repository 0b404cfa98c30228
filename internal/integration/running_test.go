package integration

import (
	"bytes"
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-rowcount/internal/check"
	"terraform-provider-rowcount/internal/connect"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/testdb"
)

func endless(db *testdb.DB) (s check.Spec, marker string) {
	marker = testdb.Unique("marker")
	return check.Spec{SQL: db.Endless(marker), ValueColumn: marker}, marker
}

func awaitRunning(t *testing.T, db *testdb.DB, marker string, want int64) {
	t.Helper()
	if db.Engine != testdb.SQLite {
		require.Eventually(t, func() bool { return db.Running(marker) == want }, patience, 5*tick)
	}
}

func TestATimeoutEndsTheQuery(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		c := open(t, db)
		s, marker := endless(db)
		s.Timeout = 300 * time.Millisecond
		assert.True(t, engine.Transient(c.refuses(s, "timed out after 300ms").Err))
		awaitRunning(t, db, marker, 0)
		assert.EqualValues(t, 1, c.count(fromSQL("select 1")))
	})
}

// The server's own limit is ten minutes away, so only the cancellation can end this query.
func (c client) cancelsOnTheServer(db *testdb.DB) {
	c.t.Helper()
	s, marker := endless(db)
	c.cancels(db, s, marker)
}

func (c client) cancels(db *testdb.DB, s check.Spec, marker string) {
	c.t.Helper()
	ctx, cancel := context.WithCancel(c.t.Context())
	done := make(chan check.Outcome)
	go func() { done <- s.Run(ctx, c.Database, nil) }()
	awaitRunning(c.t, db, marker, 1)
	cancel()
	require.ErrorIs(c.t, (<-done).Err, context.Canceled)
	awaitRunning(c.t, db, marker, 0)
}

func TestCancellingEndsTheQuery(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		c := open(t, db)
		c.cancelsOnTheServer(db)
		assert.EqualValues(t, 1, c.count(fromSQL("select 1")))
	})
}

func TestRefusingRowsEndsTheQuery(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		marker := testdb.Unique("marker")
		open(t, db).refuses(check.Spec{SQL: "select i as " + marker + " from (" + db.Series(1e13) + ") s", IncludeRows: true}, "more than")
		awaitRunning(t, db, marker, 0)
	})
}

// With the way to the server stalled, neither a cancellation nor a closed socket reaches it.
func TestTheServersOwnLimitEndsAnOrphanedQuery(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		relay := testdb.NewRelay(t, db.Address, 0)
		c := openWith(t, db, connect.Settings{URL: db.Via(relay.Address)})
		s, marker := endless(db)
		s.Timeout = 3 * time.Second
		done := make(chan check.Outcome)
		go func() { done <- c.try(s) }()
		awaitRunning(t, db, marker, 1)
		relay.Stalled.Store(true)
		awaitRunning(t, db, marker, 0)
		relay.Stalled.Store(false)
		require.ErrorContains(t, (<-done).Err, "timed out")
	}, networked...)
}

func TestASleepIsNotAnAnswer(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		open(t, db).refuses(check.Spec{SQL: "select sleep(60) as v", ValueColumn: "v", Timeout: 200 * time.Millisecond}, "timed out")
	}, testdb.MySQL)
}

func TestALockIsWaitedForUntilTheTimeout(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Fill("t", 3)
		c := open(t, db)
		lock := map[testdb.Engine][2]string{
			testdb.Postgres: {"begin; lock table t", "commit"}, testdb.MySQL: {"lock tables t write", "unlock tables"}, testdb.SQLite: {"begin exclusive", "commit"},
		}[db.Engine]
		db.SQL.SetMaxOpenConns(1)
		db.Exec(lock[0])
		s := table("t")
		s.Timeout = 300 * time.Millisecond
		c.refuses(s, "timed out")

		// This one starts while the lock is held, and is still waiting when another has timed out again.
		done := make(chan check.Outcome)
		go func() { done <- c.try(table("t")) }()
		c.refuses(s, "timed out")
		db.Exec(lock[1])
		o := <-done
		require.NoError(t, o.Err)
		assert.EqualValues(t, 3, *o.RowCount)
	}, testdb.Postgres, testdb.MySQL, testdb.SQLite)
}

func TestHugeResultsAreRefused(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		cell := func(megabytes string) string {
			switch db.Engine {
			case testdb.SQLite:
				return "zeroblob(" + megabytes + " * 1000000)"
			case testdb.Trino:
				return "rpad(cast(i as varchar), 1000000, 'x')" // its longest string
			default:
				return "repeat(repeat('x', 1000), " + megabytes + " * 1000)"
			}
		}
		c := open(t, db)
		c.refuses(check.Spec{SQL: "select " + cell("1") + " as v from (" + db.Series(120) + ") s", IncludeRows: true}, "too large for Terraform")
		if db.Engine != testdb.Trino {
			c.refuses(check.Spec{SQL: "select " + cell("70") + " as v", IncludeRows: true}, "a row of the result is too large")
		}
		if db.Engine == testdb.SQLite {
			c.refuses(check.Spec{SQL: "select " + cell("900") + " as v", IncludeRows: true}, "too large")
		}
		assert.EqualValues(t, 1, c.count(fromSQL("select 1")))
	})
}

func TestNoQueryIsKilledThatMayNotBeOurs(t *testing.T) {
	db := testdb.Start(t, "mariadb").Private(t).NewDB(t)
	t.Parallel()
	other := testdb.Start(t, "mariadb-plain").NewDB(t)
	other.Exec("create database " + db.Name)
	abandonAQuery := func(prepare, midway func(*testdb.Relay)) {
		relay := testdb.NewRelay(t, db.Address, 0)
		prepare(relay)
		c := openWith(t, db, connect.Settings{URL: db.Via(relay.Address) + "?sslmode=disable"})
		c.run(one)
		midway(relay)
		s, _ := endless(db)
		s.Timeout = 200 * time.Millisecond
		c.refuses(s, "timed out")
		assert.EqualValues(t, 2, relay.Accepted.Load())
	}
	nothing := func(*testdb.Relay) {}
	// A load balancer leads to another server.
	abandonAQuery(nothing, func(r *testdb.Relay) { r.Retarget(other.Address) })
	// A proxy numbers sessions in its own way.
	abandonAQuery(func(r *testdb.Relay) {
		r.EditGreeting(func(greeting []byte) { greeting[5+bytes.IndexByte(greeting[5:], 0)+1]++ })
	}, nothing)
	for _, server := range []*testdb.DB{db, other} {
		assert.Zero(t, server.Int("select variable_value from information_schema.global_status where variable_name = 'COM_KILL'"))
	}
}

func TestCancellingEndsAQueryWithBoundValues(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		s, marker := endless(db)
		s.SQL, s.Variables = s.SQL+" where i > :least", engine.Variables{"least": {engine.Int(0)}}
		open(t, db).cancels(db, s, marker)
	}, networked...)
}

func TestCloseWaitsUntilACancelledQueryHasEnded(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		relay := testdb.NewRelay(t, db.Address, 20*time.Millisecond)
		c := openWith(t, db, connect.Settings{URL: db.Via(relay.Address) + "?sslmode=disable"})
		s, marker := endless(db)
		ctx, cancel := context.WithCancel(t.Context())
		go s.Run(ctx, c.Database, nil)
		awaitRunning(t, db, marker, 1)
		cancel()
		c.Close()
		relay.Stalled.Store(true) // as if the process had exited
		awaitRunning(t, db, marker, 0)
	}, testdb.Postgres, testdb.MySQL)
}
