package integration

import (
	"fmt"
	"strings"
	"testing"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-rowcount/internal/compare"
	"terraform-provider-rowcount/internal/connect"
	"terraform-provider-rowcount/internal/testdb"
	"terraform-provider-rowcount/internal/tolerance"
)

// eachPair compares every selected server with the next, so that the sides are different engines.
func eachPair(t *testing.T, test func(t *testing.T, source, target *testdb.DB)) {
	t.Helper()
	t.Parallel()
	names := testdb.Selected()
	for i, name := range names {
		next := names[(i+1)%len(names)]
		t.Run(name+" to "+next, func(t *testing.T) {
			t.Parallel()
			test(t, testdb.Start(t, name).NewDB(t), testdb.Start(t, next).NewDB(t))
		})
	}
}

func compared(t *testing.T, source, target *testdb.DB, s compare.Spec) compare.Outcome {
	t.Helper()
	return s.Run(t.Context(), open(t, source).Database, open(t, target).Database)
}

// lines is a summary with its alignment taken out.
func lines(t *testing.T, o compare.Outcome) (out []string) {
	t.Helper()
	require.NoError(t, o.Err)
	for line := range strings.Lines(o.Summary) {
		out = append(out, strings.Join(strings.Fields(line), " "))
	}
	return out
}

func TestComparingWholeSchemas(t *testing.T) {
	eachPair(t, func(t *testing.T, source, target *testdb.DB) {
		for name, n := range map[string]int64{"same": 3, "short": 100, "void": 0, "lost": 1, "customers": 5, "audit": 2, "whole": 4} {
			source.Fill(name, n)
		}
		source.Exec("create view seen as select * from same")
		for name, n := range map[string]int64{"same": 3, "short": 98, "void": 0, "clients": 3, "whole": 3, "extra": 1} {
			target.Fill(name, n)
		}
		s := compare.Spec{AllTables: true, Source: compare.Side{Schema: source.Schema()}, Tables: []compare.Table{
			{Name: "customers", TargetTable: "Clients", Validation: compare.Partial,
				Where: source.Quoted(fmt.Sprintf(`id in (select id from %s."customers" where id <= 3) and '%[1]s.customers' <> ''`, source.Schema()))},
			{Name: "audit", Validation: compare.None},
			{Name: "whole", Validation: compare.All, Where: "id = 1"},
		}}
		o := compared(t, source, target, s)
		assert.Equal(t, []string{
			"3 of 6 tables synchronized",
			"table target table validation source target result",
			"lost lost all 1 - MISMATCH: missing on the target",
			"short short all 100 98 MISMATCH: -2 on the target",
			"whole whole all 4 3 MISMATCH: -1 on the target",
			"customers clients partial 3 3 ok",
			"same same all 3 3 ok",
			"void void all 0 0 ok",
			"audit audit none - - skipped",
		}, lines(t, o))
		assert.False(t, o.Passed)

		amount := func(s string) *decimal.Decimal { return new(decimal.RequireFromString(s)) }
		s = compare.Spec{Tables: []compare.Table{{Name: "short", Validation: compare.All}, {Name: "void", Validation: compare.All}}}
		for allowed, want := range map[tolerance.Tolerance]bool{
			{Rows: amount("2")}: true, {Rows: amount("1")}: false, {Percent: amount("2")}: true, {Percent: amount("1.99")}: false,
			{Percent: amount("0")}: false, {Rows: amount("1"), Percent: amount("50")}: false,
		} {
			s.Tolerance = allowed
			assert.Equal(t, want, compared(t, source, target, s).Passed, allowed)
		}
		s.Tables[0] = compare.Table{Name: "short", Validation: compare.Partial, Where: "id > 2", TargetWhere: "id > 0"}
		assert.True(t, compared(t, source, target, s).Passed)
	})
}

func TestEqualKeysMatchAcrossEngines(t *testing.T) {
	eachPair(t, func(t *testing.T, source, target *testdb.DB) {
		fill := func(db *testdb.DB, numberType string, names ...string) {
			timeType, literal := "timestamp", "timestamp "
			switch db.Engine {
			case testdb.MySQL:
				timeType = "datetime"
			case testdb.SQLite:
				literal = ""
			}
			db.Exec(fmt.Sprintf("create table t (n %s, d date, ok boolean, moment %s, code char(4), name varchar(9))", numberType, timeType))
			for _, name := range names {
				db.Exec(fmt.Sprintf("insert into t values (1, %s, true, %s'2024-02-29 10:00:00', 'ab', %s)", db.Date("2024-02-29"), literal, name))
			}
		}
		fill(source, "decimal(5,1)", "'a'", "'A'", "null", "'old'")
		fill(target, "integer", "'A'", "'a'", "null", "'null'")
		s := compare.Spec{Tables: []compare.Table{{Name: "t", Validation: compare.All, GroupBy: []string{"n", "d", "ok", "moment", "code"}}}}
		assert.Equal(t, "t t all 4 4 ok", lines(t, compared(t, source, target, s))[2])

		s.Tables[0].GroupBy, s.Tolerance.Rows = []string{"name"}, new(decimal.NewFromInt(5))
		assert.Equal(t, `t t all 4 4 MISMATCH: name = "null" has 0 against 1; name = "old" has 1 against 0`, lines(t, compared(t, source, target, s))[2])
	})
}

func TestAComparisonOfNothingIsAnError(t *testing.T) {
	eachPair(t, func(t *testing.T, source, target *testdb.DB) {
		refuses := func(s compare.Spec, pattern string) {
			o := compared(t, source, target, s)
			require.Error(t, o.Err)
			assert.Regexp(t, pattern, o.Err.Error())
			assert.False(t, o.Passed)
		}
		refuses(compare.Spec{AllTables: true}, "nothing was compared")
		source.Fill("t", 1)
		refuses(compare.Spec{AllTables: true, Source: compare.Side{Schema: "typo"}}, `on the source, schema "typo" does not exist`)
		refuses(compare.Spec{AllTables: true, Target: compare.Side{Schema: "typo"}}, `on the target, schema "typo" does not exist`)
		refuses(compare.Spec{AllTables: true, Tables: []compare.Table{{Name: "t", Validation: compare.None}}}, "nothing was compared")
		refuses(compare.Spec{Tables: []compare.Table{{Name: "typo", Validation: compare.All}}}, `table "typo" does not exist`)

		both := open(t, source).Database
		require.ErrorContains(t, (&compare.Spec{AllTables: true}).Run(t.Context(), both, both).Err, "with itself")
	})
}

func TestATableThatCannotBeReadIsAnError(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		user, target := testdb.Unique("partial"), db.NewDB(t)
		for _, side := range []*testdb.DB{db, target} {
			side.Fill("open_table", 1)
			side.Fill("closed_table", 1)
		}
		db.NewUser(user, "")
		if db.Engine == testdb.Postgres {
			db.Exec("revoke select on closed_table from " + user)
		} else {
			db.Exec("revoke select on "+db.Name+".* from "+user, "grant select on open_table to "+user, "grant insert on closed_table to "+user)
		}
		source := openWith(t, db, connect.Settings{URL: db.URLAt(user, db.Address)})
		err := (&compare.Spec{AllTables: true}).Run(t.Context(), source.Database, open(t, target).Database).Err
		require.Error(t, err)
		assert.Regexp(t, "table closed_table on the source: .*denied|may not read the whole schema", err.Error())
	}, testdb.Postgres, testdb.MySQL)
}

func TestATableIsNotMatchedByItsTwinInAnotherCase(t *testing.T) {
	testdb.Each(t, func(t *testing.T, source *testdb.DB) {
		target := source.NewDB(t)
		source.Fill("orders", 1)
		source.Fill(`"Orders"`, 1)
		target.Fill("orders", 1)
		assert.Contains(t, lines(t, compared(t, source, target, compare.Spec{AllTables: true})), "Orders Orders all 1 - MISMATCH: missing on the target")
	}, testdb.Postgres, testdb.MySQL)
}
