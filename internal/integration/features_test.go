package integration

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-rowcount/internal/check"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/testdb"
)

func TestValueColumn(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Shop()
		c := open(t, db)
		value := func(sql string, limits check.Limits) check.Spec {
			return check.Spec{SQL: sql, ValueColumn: "V", Limits: limits}
		}
		for _, tc := range []struct {
			spec    check.Spec
			passed  bool
			summary string
		}{
			{value("select count(*) as v from orders", limit("equal_to", "5")), true, "it has V = 5; expected exactly 5"},
			{value("select total as v from orders where id = 3", limit("equal_to", "0.1")), true, ""},
			{value("select 0 as v", limit("at_most", "0")), true, ""},
			{value("select 0 as v", nil), false, "it has V = 0; expected more than 0"},
			{value("select 1 = 1 as v", limit("equal_to", "1")), true, ""},
			{value("select 9007199254740993 as v", limit("at_most", "9007199254740992")), false, ""},
			{value("select status as v from orders where id = 3", nil), true, "it has a value for V"},
			{value("select max(id) as v from orders where id < 0", limit("at_most", "5")), false, "it has V = null; expected a value"},
			{value("select id as v from orders where id < 0", limit("at_most", "5")), false, "it has no row; expected one with a value for V"},
		} {
			o := c.run(tc.spec)
			assert.Equal(t, tc.passed, o.Passed, tc.spec.SQL)
			assert.Contains(t, o.Summary, tc.summary)
			assert.NotContains(t, o.Summary, "open", "text that is looked up may be a secret")
		}
		c.refuses(value("select id as v from orders", nil), "more than one")
		c.refuses(value("select '5' as v", limit("at_least", "1")), "not a number")
		c.refuses(value("select 1 as w", nil), `column "V" does not exist; the nearest names are "w"`)
		c.refuses(check.Spec{SQL: "select count(*) as v from orders", ValueColumn: "v", FailsApply: true}, "must write a limit")
		assert.True(t, c.run(check.Spec{SQL: "select 'a' as v", ValueColumn: "v", FailsApply: true}).Passed)
	})
}

func TestGroups(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Shop()
		c := open(t, db)
		for _, s := range []check.Spec{table("Orders"), fromSQL("select id + 0 as id, status, total from orders")} {
			for _, s.IncludeRows = range []bool{false, true} {
				s.Where, s.GroupBy, s.Limits = "", []string{"STATUS"}, limit("at_least", "2")
				o := c.run(s)
				assert.Equal(t, []check.Group{
					{Key: []engine.Value{text("open")}, Count: 1}, {Key: []engine.Value{text("paid")}, Count: 3, Passed: true}, {Key: []engine.Value{null}, Count: 1},
				}, o.Groups)
				assert.False(t, o.Passed)
				assert.Equal(t, `it has 5 rows in 3 groups; expected at least 2 in each, but STATUS = "open" has 1 row; STATUS = null has 1 row`, o.Summary)
				assert.Equal(t, s.IncludeRows, o.Rows != nil && len(o.Rows.Rows) == 5)

				s.Where, s.GroupBy = "id in (1, 2, 4)", []string{"total", "status"}
				groups := c.run(s).Groups
				require.Len(t, groups, 3)
				assert.Equal(t, []engine.Value{number("5.5"), number("10.5"), number("20")}, []engine.Value{groups[0].Key[0], groups[1].Key[0], groups[2].Key[0]})

				s.Where = "id < 0"
				assert.False(t, c.run(s).Passed, "no group at all is a count of 0")
				s.Limits = limit("at_most", "1")
				assert.True(t, c.run(s).Passed)
			}
		}
		c.refuses(check.Spec{SQL: "select * from orders", GroupBy: []string{"stauts"}}, `nearest names are "status"`)
		c.refuses(check.Spec{SQL: "select * from orders", GroupBy: []string{"id"}, MaxRows: 4}, "more than 4 groups")
		whole := table("orders")
		whole.GroupBy = []string{"orders"}
		c.refuses(whole, `column "orders" does not exist`)
	})
}

func TestSplit(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Shop()
		c := open(t, db)
		for _, s := range []check.Spec{table("customers"), fromSQL("select * from customers order by id")} {
			for _, s.IncludeRows = range []bool{false, true} {
				s.Variables, s.ShowRows = engine.Variables{"c": {text("INR")}}, 5
				s.Split = []check.Branch{
					{Name: "inr", Where: "currency = :c"}, {Name: "early", Where: "id <= 2"}, {Name: "never", Where: "id = 1"},
					{Name: "rest", Limits: limit("equal_to", "0")},
				}
				o := c.run(s)
				assert.Equal(t, "it has 4 rows; inr has 2 rows; early has 1 row; never has 0 rows; rest has 1 row, expected exactly 0", o.Summary)
				assert.False(t, o.Passed)
				assert.Regexp(t, `^  id  name      currency\n  4   Umbrella  NULL$`, o.Evidence)
				if s.IncludeRows {
					assert.Equal(t, text("Globex"), o.Rows.Rows[o.Branches[1].Rows[0]][1])
					assert.Len(t, o.Rows.Header, 3)
				}
				s.Split = s.Split[:1]
				assert.EqualValues(t, 4, c.count(s), "rows of no branch are in the total")
			}
		}
	})
}

func TestShowRows(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Shop()
		c := open(t, db)
		s := check.Spec{SQL: "select id, status from orders order by id desc", Limits: limit("equal_to", "0")}
		assert.Empty(t, c.run(s).Evidence)
		s.ShowRows = 2
		o := c.run(s)
		assert.Equal(t, "  id  status\n  5   NULL\n  4   paid", o.Evidence)
		assert.EqualValues(t, 5, *o.RowCount)
		s.Limits = limit("equal_to", "5")
		assert.Empty(t, c.run(s).Evidence)

		s.Where, s.GroupBy, s.Limits = "id < 5", []string{"status"}, limit("at_least", "2")
		assert.Equal(t, "  id  status\n  3   open", c.run(s).Evidence, "only rows of unmet groups")
	})
}

func TestBounded(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Shop()
		c := open(t, db)
		for _, s := range []check.Spec{table("orders"), fromSQL("select id + 1 from orders")} {
			for _, op := range check.Operators {
				for _, value := range []string{"0", "4.5", "5", "6"} {
					s.Mode, s.Limits = check.Exact, limit(op.Argument, value)
					want := c.run(s).Passed
					s.Mode = check.Bounded
					o := c.run(s)
					assert.Equal(t, want, o.Passed, o.Summary)
					assert.True(t, o.RowCount == nil || *o.RowCount == 5, o.Summary)
				}
			}
		}
		o := c.run(check.Spec{SQL: db.Series(1e10), Mode: check.Bounded, Limits: limit("at_most", "10")})
		assert.Equal(t, "it has at least 11 rows; expected at most 10", o.Summary)
		assert.Nil(t, o.RowCount)
	})
}

func TestEstimate(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Fill("t", 1000)
		db.Exec("create view v as select * from t where abs(id) % 2 = 1")
		c, s := open(t, db), table("t")
		s.Mode = check.Estimate
		switch db.Engine {
		case testdb.MySQL:
			db.Exec("analyze table t")
		case testdb.Trino:
			s.Table.Table = "tpch.tiny.orders"
		default:
			c.refuses(s, "no statistics")
			db.Exec("analyze t")
		}
		o := c.run(s)
		assert.Regexp(t, `^it has an estimated (1\d00|9\d\d|15000) rows`, o.Summary)
		s.Table.Table = "v"
		c.refuses(s, "no statistics")
	})
}

func TestMaxRows(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Fill("t", 5)
		c := open(t, db)
		for _, s := range []check.Spec{table("t"), fromSQL("select * from t")} {
			s.IncludeRows, s.MaxRows = true, 5
			assert.Len(t, c.run(s).Rows.Rows, 5)
			s.MaxRows = 4
			c.refuses(s, "more than 4 rows.*max_rows")
		}
		c.refuses(check.Spec{SQL: db.Series(1e10), IncludeRows: true}, "more than 10000 rows")
		assert.EqualValues(t, 5, c.count(table("t")))
	})
}

func TestGroupingLeavesTheRowsInTheirOrder(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Exec("create table t (kind integer, n integer)", "insert into t select i % 3, i * 37 % 101 from ("+db.Series(100)+") s")
		c := open(t, db)
		for _, s := range []check.Spec{table("t"), fromSQL("select * from t order by n desc"), {SQL: "select * from t order by n", Where: "n > 50"}} {
			s.IncludeRows = true
			ungrouped := c.run(s).Rows.Rows
			s.GroupBy = []string{"kind"}
			assert.Equal(t, ungrouped, c.run(s).Rows.Rows, s.SQL)
		}
	})
}
