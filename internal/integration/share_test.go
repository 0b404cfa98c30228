package integration

import (
	"context"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-rowcount/internal/check"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/query"
	"terraform-provider-rowcount/internal/scan"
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

// inPairs shares a scan as soon as there are two counts for it, and waits for the second for ever.
var inPairs = scan.Batching{Window: time.Hour, MaxWait: time.Hour, MaxAggregates: 2}

// besideAnother runs a count of the table big while a partner waits for a shared scan. The partner ends only if
// it gets one.
func (c client) besideAnother(s check.Spec, shareable bool) (o check.Outcome, shared bool) {
	db := query.NewDatabaseWith(c.DB, inPairs)
	ctx, cancel := context.WithTimeout(c.t.Context(), patience)
	defer cancel()
	partner, partnerErr := where("big", "n = 1"), make(chan error)
	go func() { partnerErr <- partner.Run(ctx, db, nil).Err }()
	s.Name = "it"
	o = s.Run(ctx, db, nil)
	if !shareable {
		cancel()
	}
	return o, <-partnerErr == nil
}

// oddColumns adds values that engines treat specially, and gives conditions on them.
func oddColumns(db *testdb.DB) []string {
	if db.Engine != testdb.MySQL {
		db.Exec("alter table big add z date", "update big set z = '2024-02-29' where id % 3 = 0")
		return []string{"z is null", "not (z is not null)", "z > '2024-01-01'"}
	}
	db.SQL.SetMaxOpenConns(1)
	db.Exec("set sql_mode = ''", "alter table big add z date not null", "update big set z = '2024-02-29' where id % 3 = 0", "analyze table big")
	return []string{"z is null", "not (z is not null)", "isnull(z)", "z <=> null", "z is unknown", "z > '2024-01-01'", "z = 0", "not z", "z < 1"}
}

func TestSharingChangesNoResult(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		largeTable(db)
		odd := oddColumns(db)
		g, c := generator{rand.New(rand.NewPCG(7, 7))}, open(t, db)
		// Each fails, or warns, on one engine at least; the last only outside WHERE.
		troubled := []string{"1 / (n - 3) = 7", "s = 0", "abs(n - 9223372036854775807 - 1) = 1", "1 / n + abs(n) + abs(n) > 0 and n > 0"}
		conditions := slices.Concat(odd, troubled)
		for range 12 {
			conditions = append(conditions, fmt.Sprintf("(%s) %s (%s)", g.predicate(1), g.pick("and", "or"), g.pick(g.predicate(1), g.pick(odd...))))
		}
		sharedScans := 0
		for _, condition := range conditions {
			// The last term keeps the planner from seeing that no row can match.
			s := where("big", "("+condition+") or id % 100000 = :n")
			s.Variables = engine.Variables{"n": {engine.Int(5)}}
			alone := c.try(s)
			testsForNull := regexp.MustCompile("null|unknown").MatchString(condition)
			shareable := (db.Engine != testdb.MySQL || !testsForNull) && alone.Err == nil
			o, shared := c.besideAnother(s, shareable)
			require.Equal(t, alone.Summary, o.Summary, condition)
			if shareable {
				require.True(t, shared, condition)
				sharedScans++
			}
		}
		assert.Greater(t, sharedScans, 5)
	}, sharing...)
}

func filtered(format string, n int) (specs []check.Spec) {
	for i := range n {
		specs = append(specs, where("big", fmt.Sprintf(format, i)))
	}
	return specs
}

func TestLookUpsDoNotShareAScan(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		largeTable(db)
		o, shared := open(t, db).besideAnother(where("big", "id = 5"), false)
		require.NoError(t, o.Err)
		assert.EqualValues(t, 1, *o.RowCount)
		assert.False(t, shared)
	}, sharing...)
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

func TestOnesTimeoutIsNotAnothers(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		largeTable(db)
		specs := filtered("id %% 4 = %d", 4)
		specs[3].Timeout = time.Microsecond
		outcomes := open(t, db).together(specs)
		require.ErrorContains(t, outcomes[3].Err, "timed out")
		for _, o := range outcomes[:3] {
			require.NoError(t, o.Err)
			assert.EqualValues(t, 50_000, *o.RowCount)
		}
	}, sharing...)
}
