package integration

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-rowcount/internal/check"
	"terraform-provider-rowcount/internal/connect"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/testdb"
)

// together runs checks at the same time.
func (c client) together(specs []check.Spec) []check.Outcome {
	outcomes := make([]check.Outcome, len(specs))
	var wg sync.WaitGroup
	for i, s := range specs {
		wg.Go(func() { outcomes[i] = c.try(s) })
	}
	wg.Wait()
	return outcomes
}

// crowd wants every answer from a table of 100 rows.
func (c client) crowd(n int) {
	c.t.Helper()
	specs := make([]check.Spec, n)
	for i := range specs {
		specs[i] = where("t", fmt.Sprint("id <= ", i%100))
	}
	for i, o := range c.together(specs) {
		require.NoError(c.t, o.Err)
		require.EqualValues(c.t, i%100, *o.RowCount)
	}
}

func TestACrowdStaysWithinMaxConnections(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Fill("t", 100)
		relay := testdb.NewRelay(t, db.Address, 0)
		openWith(t, db, connect.Settings{URL: db.Via(relay.Address), MaxConnections: 3}).crowd(1000)
		_, peak := relay.Open()
		assert.Equal(t, 3, peak)
		assert.Eventually(t, func() bool { now, _ := relay.Open(); return now == 0 }, patience, tick, "idle connections are closed")
	}, testdb.Postgres, testdb.MySQL)
}

func TestARoleWithTwoConnectionsGetsEveryAnswer(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Fill("t", 100)
		user := testdb.Unique("few")
		db.NewUser(user, map[testdb.Engine]string{testdb.Postgres: "connection limit 2", testdb.MySQL: "with max_user_connections 2"}[db.Engine])
		s := connect.Settings{URL: db.URLAt(user, db.Direct)}
		first := openWith(t, db, s)
		first.crowd(300)
		openWith(t, db, s).crowd(300) // as another provider process would, while the first holds both
	}, testdb.Postgres, testdb.MySQL)
}

func TestADeadPooledConnectionIsReplaced(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Fill("t", 100)
		relay := testdb.NewRelay(t, db.Address, 0)
		c := openWith(t, db, connect.Settings{URL: db.Via(relay.Address)})
		c.crowd(20)
		relay.Cut()
		c.crowd(20)
		if db.Engine == testdb.Postgres && !db.Pooled() {
			const ours = " from pg_stat_activity where datname = current_database() and application_name = 'rowcount-test'"
			db.Exec("select pg_terminate_backend(pid)" + ours)
			require.Eventually(t, func() bool { return db.Int("select count(*)"+ours) == 0 }, patience, tick)
			c.crowd(20)
		}
	}, testdb.Postgres, testdb.MySQL)
}

func TestRoundTrips(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Shop()
		relay := testdb.NewRelay(t, db.Address, 0)
		c := openWith(t, db, connect.Settings{URL: db.Via(relay.Address) + "?sslmode=disable"})
		for _, s := range []check.Spec{table("orders"), where("orders", "id = 1"), fromSQL("select id from orders"), {SQL: "select 1", IncludeRows: true}} {
			c.run(s)
			before := relay.RoundTrips.Load()
			c.run(s)
			want := int64(1)
			if db.Engine == testdb.MySQL && (!db.MariaDB || s.IncludeRows) {
				want++ // for the warnings
			}
			assert.Equal(t, want, relay.RoundTrips.Load()-before)
		}
	}, testdb.Postgres, testdb.MySQL)
}

func TestRoundTripsAfterTheLogin(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		relay := testdb.NewRelay(t, db.Address, 0)
		c := openWith(t, db, connect.Settings{URL: db.Via(relay.Address) + "?sslmode=disable"})
		roundTrips := func() int64 {
			c.CloseIdle()
			require.Eventually(t, func() bool { now, _ := relay.Open(); return now == 0 }, patience, tick)
			before := relay.RoundTrips.Load()
			_, err := c.Runner(0)(t.Context(), engine.Raw("SELECT 1"))
			require.NoError(t, err)
			return relay.RoundTrips.Load() - before - 1 // less the query
		}
		first, later := roundTrips(), roundTrips()
		if db.Engine == testdb.Postgres {
			const login = 3 // the start-up message, and two of SCRAM
			assert.EqualValues(t, login, later)
			assert.Equal(t, db.AtLeast(11), first == login, "only a server without jit is asked what it has")
			return
		}
		const login = 1 // the password; MySQL has it cached from the test's own connection
		assert.Equal(t, []int64{login + 2, login + 1}, []int64{first, later})
	}, testdb.Postgres, testdb.MySQL)
}

func TestAReadOnlyReplica(t *testing.T) {
	t.Parallel()
	db := testdb.Start(t, "postgres-plain").Private(t).NewDB(t)
	db.Fill("t", 100)
	c := openWith(t, db, connect.Settings{URL: db.Via(db.Replica(t).Address)})
	assert.Equal(t, "true", c.rows("select pg_is_in_recovery()")[0][0].Text)
	c.crowd(20)
}

func TestASilentServerIsGivenUpOnOnceForAllChecks(t *testing.T) {
	db := testdb.Start(t, "postgres").NewDB(t)
	t.Parallel()
	relay := testdb.NewRelay(t, db.Address, 0)
	relay.Stalled.Store(true)
	s := connect.Settings{URL: db.Via(relay.Address) + "?connect_timeout=2&connection_limit=2"}
	for _, o := range openWith(t, db, s).together(slices.Repeat([]check.Spec{one}, 20)) {
		require.ErrorContains(t, o.Err, "no answer within 2s")
	}
	assert.EqualValues(t, 2, relay.Accepted.Load())
}

func TestASQLiteFileThatIsWrittenAllTheTime(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Fill("t", 100)
		db.Fill("log", 0)
		var writer sync.WaitGroup
		var done atomic.Bool
		defer writer.Wait()
		defer done.Store(true)
		writer.Go(func() {
			for ; !done.Load(); time.Sleep(time.Millisecond) { // the pause lets readers in; no assertion depends on it
				_, _ = db.SQL.Exec("insert into log values (1)")
			}
		})
		require.Eventually(t, func() bool { return db.Int("select count(*) from log") > 0 }, patience, tick)
		open(t, db).crowd(1000)
	}, testdb.SQLite)
}

func TestRowsBesideGroupsKeepTheirConnection(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Fill("t", 3)
		relay := testdb.NewRelay(t, db.Address, 0)
		s := table("t")
		s.IncludeRows, s.GroupBy = true, []string{"id"}
		c := openWith(t, db, connect.Settings{URL: db.Via(relay.Address)})
		c.run(s)
		c.run(s)
		assert.EqualValues(t, 1, relay.Accepted.Load())
	}, testdb.Postgres, testdb.MySQL)
}
