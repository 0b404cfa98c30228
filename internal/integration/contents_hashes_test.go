package integration

import (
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
