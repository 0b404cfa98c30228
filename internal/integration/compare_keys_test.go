package integration

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-rowcount/internal/compare"
	"terraform-provider-rowcount/internal/samples"
	"terraform-provider-rowcount/internal/testdb"
)

func byKey(columns ...string) compare.Spec {
	return compare.Spec{Tables: []compare.Table{{Name: "t", Validation: compare.All, GroupBy: columns}}}
}

func TestKeysAreComparedByteForByteWhateverTheCollation(t *testing.T) {
	testdb.Each(t, func(t *testing.T, source *testdb.DB) {
		long := strings.Repeat("x", 9000)
		types := map[testdb.Engine][]string{testdb.MySQL: {"text"}, testdb.SQLite: {"text collate nocase"}, testdb.Postgres: {"citext"}}[source.Engine]
		target := source.NewDB(t)
		for _, db := range []*testdb.DB{source, target} {
			if db.Engine == testdb.Postgres {
				db.Exec("create extension citext")
			}
		}
		for _, keyType := range types {
			for _, keys := range [][2]string{{"a", "A"}, {long + "a", long + "b"}} {
				source.Exec("create table t (k "+keyType+")", "insert into t values ('"+keys[0]+"'), ('"+keys[0]+"')")
				target.Exec("create table t (k "+keyType+")", "insert into t values ('"+keys[0]+"'), ('"+keys[1]+"')")
				assert.Regexp(t, "MISMATCH: .*has 2 against 1", lines(t, compared(t, source, target, byKey("k")))[2], keyType)
				source.Exec("drop table t")
				target.Exec("drop table t")
			}
		}
	}, testdb.Postgres, testdb.MySQL, testdb.SQLite)
}

func TestKeysMatchByTheirMeaning(t *testing.T) {
	eachPair(t, func(t *testing.T, source, target *testdb.DB) {
		source.Exec(samples.SameKeys[source.Engine]...)
		target.Exec(samples.SameKeys[target.Engine]...)
		assert.Equal(t, "t t all 1 1 ok", lines(t, compared(t, source, target, byKey("clock", "flags", "seen", "price")))[2])
	})
}

func TestLooseNamesAndRenamedColumnsUnderCounts(t *testing.T) {
	eachPair(t, func(t *testing.T, source, target *testdb.DB) {
		source.Exec(`create table "invoiceline" ("unitprice" integer, "composer" varchar(9))`, `insert into "invoiceline" values (1, 'a')`)
		target.Exec("create table invoice_line (unit_price integer, author varchar(9))", "insert into invoice_line values (1, 'a')")
		s := compare.Spec{Tables: []compare.Table{{
			Name: "InvoiceLine", Validation: compare.All, GroupBy: []string{"UnitPrice", "Composer"}, TargetColumns: map[string]string{"Composer": "author"},
		}}}
		assert.Contains(t, lines(t, compared(t, source, target, s))[2], `missing on the target (match_names = "loose" would take invoice_line for it)`)
		s.LooseNames = true
		assert.Equal(t, "InvoiceLine invoice_line all 1 1 ok", lines(t, compared(t, source, target, s))[2])
		target.Fill("in_voice_line", 1)
		assert.Contains(t, lines(t, compared(t, source, target, s))[2], "both match; set target_table")
	})
}
