package integration

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-rowcount/internal/compare"
	"terraform-provider-rowcount/internal/contents"
	"terraform-provider-rowcount/internal/testdb"
)

// everyPairThatSlicesAndHashes leaves out SQLite, which cannot hash, and Trino, which has no primary keys.
func everyPairThatSlicesAndHashes(t *testing.T, test func(t *testing.T, source, target *testdb.DB)) {
	t.Helper()
	everyPair(t, func(t *testing.T, source, target *testdb.DB) {
		if canHash(source) && canHash(target) && source.Engine != testdb.Trino && target.Engine != testdb.Trino {
			test(t, source, target)
		}
	})
}

// numberedTable makes t anew, with the keys 1 to 2,000. Its column v has a value that may depend on the key, i.
func numberedTable(db *testdb.DB, valueType, value string) {
	db.Exec("drop table if exists t", "create table t (id integer primary key, v "+valueType+")",
		"insert into t select i, "+value+" from ("+db.Series(2000)+") s")
}

func TestDenseDifferencesAreNarrowedDownBeforeTheyAreFetched(t *testing.T) {
	everyPairThatSlicesAndHashes(t, func(t *testing.T, source, target *testdb.DB) {
		numberedTable(source, "integer", "i")
		numberedTable(target, "integer", "case when i % 10 > 0 then i end")
		tuning := contents.DefaultTuning
		tuning.SlowProbe = 0
		o := newComparer(t, source, target).run(&tuning, compare.Table{Name: "t"})
		assert.Equal(t, "0 0 200 map[v:200]", differences(o))
		assert.Equal(t, []int64{2000, 2000, 400}, []int64{*o.Report[0].Source, *o.Report[0].Target, o.Report[0].Fetched})
	})
}

// Between two engines, digests start once a slice has been found equal. So the faults here are in the last slice.
func TestDigestsProveEqualRowsAndHideNoFault(t *testing.T) {
	everyPairThatSlicesAndHashes(t, func(t *testing.T, source, target *testdb.DB) {
		r := rand.New(rand.NewPCG(14, uint64(len(t.Name()))))
		rows := sampleRows(r, 70)
		last := len(rows) - 1
		backwards := slices.Clone(rows)
		slices.Reverse(backwards)
		createSample(source, "t", true, rows)
		createSample(target, "t", true, backwards)
		c := newComparer(t, source, target)

		equal := c.run(byDigests, compare.Table{Name: "t"})
		assert.Equal(t, "t t all 70 70 ok", lines(t, equal)[2])
		switch fetched := equal.Report[0].Fetched; {
		case source.Engine != target.Engine:
			assert.LessOrEqual(t, fetched, int64(2*4*11), "only the first four slices are fetched")
		case source.Engine == testdb.Postgres:
			assert.Zero(t, fetched)
		default:
			assert.EqualValues(t, 2*70, fetched, "two servers that may cut a digest are not asked for one")
		}

		for i, column := range sampleColumns {
			name := fmt.Sprint("broken", i)
			createSample(target, name, true, append(rows[:last:last], rows[last].changed(r, i)))
			assert.Equal(t, "0 0 1 map["+column.name+":1]", differences(c.run(byDigests, compare.Table{Name: "t", TargetTable: name})))
		}
		createSample(target, "short", true, rows[:last])
		assert.Equal(t, "1 0 0 map[]", differences(c.run(byDigests, compare.Table{Name: "t", TargetTable: "short"})))
	})
}

func TestDigestsOfValuesThatAreWrittenOrCutDifferently(t *testing.T) {
	everyPairThatSlicesAndHashes(t, func(t *testing.T, source, target *testdb.DB) {
		tuning := *byDigests
		tuning.SliceRows = 300
		c := newComparer(t, source, target)
		const long = "concat(repeat('x', 5000), '%s')"
		for _, tc := range []struct{ sourceType, sourceValue, targetType, targetValue, want string }{
			{"decimal(9,1)", "1.5", "decimal(9,2)", "1.5", noDifferences},
			{"integer", "i", "bigint", "i", noDifferences},
			{"text", fmt.Sprintf(long, "a"), "text", "case when i < 2000 then " + fmt.Sprintf(long, "a") + " else " + fmt.Sprintf(long, "b") + " end", "0 0 1 map[v:1]"},
			{"text", "''", "text", "case when i < 2000 then '' end", "0 0 1 map[v:1]"},
		} {
			numberedTable(source, tc.sourceType, tc.sourceValue)
			numberedTable(target, tc.targetType, tc.targetValue)
			assert.Equal(t, tc.want, differences(c.run(&tuning, compare.Table{Name: "t"})), tc)
		}
	})
}

func TestADigestMayBeLongerThanMySQLAllowsByDefault(t *testing.T) {
	testdb.Each(t, func(t *testing.T, source *testdb.DB) {
		target := testdb.Start(t, "postgres").NewDB(t)
		for _, db := range []*testdb.DB{source, target} {
			db.Exec("create table t (id integer primary key, v text)", "insert into t select i, repeat('x', 900) from ("+db.Series(9000)+") s")
		}
		tuning := *byDigests
		tuning.SliceRows = 1499
		o := newComparer(t, source, target).run(&tuning, compare.Table{Name: "t"})
		assert.Equal(t, "t t all 9000 9000 ok", lines(t, o)[2])
		assert.LessOrEqual(t, o.Report[0].Fetched, int64(2*4*1500))
	}, testdb.MySQL)
}
