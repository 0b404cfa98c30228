package integration

import (
	"context"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-rowcount/internal/check"
	"terraform-provider-rowcount/internal/connect"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/testdb"
)

var sharing = []testdb.Engine{testdb.Postgres, testdb.MySQL, testdb.SQLite}

func largeTable(db *testdb.DB) {
	db.Exec("create table big (id integer primary key, n integer, s varchar(10))",
		"insert into big select i, nullif(i % 7 - 1, 5), case i % 4 when 0 then 'a' when 1 then 'A' when 2 then '' end from ("+db.Series(200_000)+") s")
	if db.Engine == testdb.MySQL {
		db.Exec("analyze table big")
	} else {
		db.Exec("analyze big")
	}
}

func TestSharingChangesNoResult(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		largeTable(db)
		g, c := generator{rand.New(rand.NewPCG(7, 7))}, open(t, db)
		// Each fails, or warns, on one engine at least; the last only outside WHERE.
		troubled := []string{"nosuch = 1", "1 / (n - 3) = 7", "s = 0", "abs(n - 9223372036854775807 - 1) = 1", "1 / n + abs(n) + abs(n) > 0 and n > 0"}
		for round := range 2 + len(troubled) {
			specs := []check.Spec{table("big"), where("big", "id = 5"), where("big", "n = :n")}
			specs[2].Variables = engine.Variables{"n": {engine.Int(int64(round))}}
			for range 4 {
				specs = append(specs, where("big", g.predicate(2)))
			}
			if round < len(troubled) {
				specs = append(specs, where("big", troubled[round]))
			}
			for i, shared := range c.together(specs) {
				alone := c.try(specs[i])
				assert.Equal(t, alone.Summary, shared.Summary, specs[i].Where)
				assert.Equal(t, alone.Warnings, shared.Warnings, specs[i].Where)
			}
		}
	}, sharing...)
}

// watched counts the scans of a large table.
func watched(t *testing.T) (db *testdb.DB, c client, scans func() int64) {
	t.Helper()
	db = testdb.Start(t, "postgres").NewDB(t)
	largeTable(db)
	db.Exec("alter database " + db.Name + " set max_parallel_workers_per_gather = 0")
	c = openWith(t, db, connect.Settings{})
	db.SQL.SetMaxIdleConns(0)
	// A session hands its statistics in when it ends.
	return db, c, func() int64 {
		c.CloseIdle()
		require.Eventually(t, func() bool {
			return db.Int("select count(*) from pg_stat_activity where datname = current_database() and backend_type = 'client backend'") == 1
		}, patience, tick)
		return db.Int("select seq_scan from pg_stat_user_tables where relname = 'big'")
	}
}

func filtered(format string, n int) (specs []check.Spec) {
	for i := range n {
		specs = append(specs, where("big", fmt.Sprintf(format, i)))
	}
	return specs
}

func TestCostlyCountsShareAScanAndLookUpsDoNot(t *testing.T) {
	t.Parallel()
	_, c, scans := watched(t)
	before := scans()
	for _, o := range c.together(filtered("id = %d + 1", 40)) {
		assert.EqualValues(t, 1, *o.RowCount)
	}
	assert.Equal(t, before, scans())
	for _, o := range c.together(filtered("id %% 40 = %d", 40)) {
		assert.EqualValues(t, 5000, *o.RowCount)
	}
	assert.Less(t, scans()-before, int64(20))
}

func TestNoAnswerComesFromAnEarlierScan(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		largeTable(db)
		if db.Engine == testdb.SQLite {
			db.Exec("pragma journal_mode = wal")
		}
		c := open(t, db)
		ctx, stop := context.WithCancel(t.Context())
		done := make(chan struct{})
		go func() {
			defer close(done)
			for ctx.Err() == nil {
				c.together([]check.Spec{where("big", "n = 100"), where("big", "n = 101")})
			}
		}()
		for i := range int64(6) {
			db.Exec(fmt.Sprintf("insert into big values (%d, 100, 'new')", -i))
			assert.Equal(t, i+1, c.count(where("big", "n = 100")))
		}
		stop()
		<-done
	}, sharing...)
}

func TestOnesTimeoutOrCancellationIsNotAnothers(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		largeTable(db)
		c := open(t, db)
		c.together(filtered("n = %d", 4))
		for _, after := range []time.Duration{0, 5 * time.Millisecond, 25 * time.Millisecond} {
			ctx, cancel := context.WithTimeout(t.Context(), after)
			cancelled := where("big", "n = 4")
			done := make(chan check.Outcome)
			go func() { done <- cancelled.Run(ctx, c.Database, nil) }()
			specs := filtered("id %% 4 = %d", 4)
			specs[3].Timeout = time.Microsecond
			outcomes := c.together(specs)
			<-done
			cancel()
			require.ErrorContains(t, outcomes[3].Err, "timed out")
			for _, o := range outcomes[:3] {
				require.NoError(t, o.Err)
				assert.EqualValues(t, 50_000, *o.RowCount)
			}
		}
	}, sharing...)
}
