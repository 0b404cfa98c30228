package integration

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-rowcount/internal/argument"
	"terraform-provider-rowcount/internal/check"
	"terraform-provider-rowcount/internal/connect"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/rule"
	"terraform-provider-rowcount/internal/testdb"
)

// withRules names each rule for its index.
func withRules(s check.Spec, tests ...rule.Test) check.Spec {
	for i, test := range tests {
		s.Rules = append(s.Rules, rule.Rule{Name: fmt.Sprint("r", i), At: argument.Nth("rule", i), Test: test})
	}
	return s
}

func references(column, parent string) rule.References {
	parsed, _ := rule.ParseParent(parent, "")
	return rule.References{Column: column, Parent: parsed}
}

func badRows(o check.Outcome) (counts []int64) {
	for _, r := range o.Rules.Results {
		counts = append(counts, *r.BadRows)
	}
	return counts
}

// ruleRow holds SQL literals.
type ruleRow struct{ id, a, b, s, p string }

func countRows(rows []ruleRow, isBad func(ruleRow) bool) (n int64) {
	for _, row := range rows {
		if isBad(row) {
			n++
		}
	}
	return n
}

func countRepeats(rows []ruleRow, key func(ruleRow) string) int64 {
	seen := map[string]bool{}
	return countRows(rows, func(row ruleRow) bool {
		repeated := seen[key(row)] && !strings.Contains(key(row), "null")
		seen[key(row)] = true
		return repeated
	})
}

func TestRulesAgreeWithCountsMadeInGo(t *testing.T) {
	testdb.Each(t, func(t *testing.T, first *testdb.DB) {
		for seed := range uint64(4) {
			g, db := generator{rand.New(rand.NewPCG(seed, 12))}, first.NewDB(t)
			rows, literals := make([]ruleRow, 1+g.IntN(80)), []string{}
			for i := range rows {
				digit := func() string { return g.pick("null", "0", "1", "2", "3") }
				rows[i] = ruleRow{fmt.Sprint(i), digit(), digit(), g.pick("null", "'paid'", "'PAID'", "'paid '", "''", "'é'", "'it''s'"), digit()}
				literals = append(literals, fmt.Sprintf("(%s, %s, %s, %s, %s)", rows[i].id, rows[i].a, rows[i].b, rows[i].s, rows[i].p))
			}
			parents := [][]string{nil, {"null"}, {"1", "1", "null"}, {"0", "2", "3"}}[seed]
			db.Exec("create table t (id integer, a integer, b decimal(5,2), s varchar(9), p integer)", "insert into t values "+strings.Join(literals, ", "),
				"create table parent (id integer)", "create table states (name varchar(300))", "insert into states values ('paid'), ('e'), (null)")
			for _, id := range parents {
				db.Exec("insert into parent values (" + id + ")")
			}
			c := open(t, db)
			for _, s := range []check.Spec{table("T"), fromSQL("select id, a, b + 0 as b, s, p from t"), where("t", "id % 2 = 0 or id < 0")} {
				in := slices.DeleteFunc(slices.Clone(rows), func(r ruleRow) bool { return s.Where != "" && r.id[len(r.id)-1]%2 == 1 })
				cases := []struct {
					test rule.Test
					want int64
				}{
					{rule.NotNull{Column: "A"}, countRows(in, func(r ruleRow) bool { return r.a == "null" })},
					{rule.Unique{Columns: []string{"id"}}, 0},
					{rule.Unique{Columns: []string{"a"}}, countRepeats(in, func(r ruleRow) string { return r.a })},
					{rule.Unique{Columns: []string{"a", "b"}}, countRepeats(in, func(r ruleRow) string { return r.a + " " + r.b })},
					{rule.OneOf{Column: "s", Values: []string{"paid", "é", "it's"}},
						countRows(in, func(r ruleRow) bool { return r.s == "'PAID'" || r.s == "'paid '" || r.s == "''" })},
					{rule.OneOf{Column: "b", Values: []string{"1.0", "2", "0.5"}}, countRows(in, func(r ruleRow) bool { return r.b == "0" || r.b == "3" })},
					{references("p", "Parent.ID"), countRows(in, func(r ruleRow) bool { return r.p != "null" && !slices.Contains(parents, r.p) })},
					{references("a", db.Schema()+".t.p"), countRows(in, func(r ruleRow) bool {
						return r.a != "null" && !slices.ContainsFunc(rows, func(other ruleRow) bool { return other.p == r.a })
					})},
					{references("s", "states.name"), countRows(in, func(r ruleRow) bool { return r.s != "null" && r.s != "'paid'" })},
					{rule.Holds{Condition: "a < b or a = :three"}, countRows(in, func(r ruleRow) bool {
						return r.a != "3" && (r.a == "null" || r.b == "null" || r.a >= r.b)
					})},
				}
				s.Variables = engine.Variables{"three": {engine.Int(3)}}
				// Twice over is enough conditions for MySQL's prefilter.
				for _, times := range []int{1, 2} {
					var tests []rule.Test
					var want []int64
					for _, tc := range slices.Repeat(cases, times) {
						tests, want = append(tests, tc.test), append(want, tc.want)
					}
					o := c.run(withRules(s, tests...))
					require.Equal(t, want, badRows(o), "seed %d, %+v", seed, s)
					require.EqualValues(t, len(in), *o.RowCount)
				}
			}
		}
	})
}

func TestOneOfReadsItsValuesAsTheColumnsType(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		realType := map[bool]string{true: "float", false: "real"}[db.Engine == testdb.MySQL]
		db.Exec("create table t (ok boolean, day date, code char(4), ratio "+realType+", n bigint)", fmt.Sprintf(
			"insert into t values (true, %s, 'ab', 0.1, 9007199254740993), (false, %s, 'AB', 0.2, 9007199254740992)", db.Date("2024-02-29"), db.Date("2024-03-01")))
		c := open(t, db)
		for column, value := range map[string]string{"ok": "true", "day": "2024-02-29", "code": "ab", "ratio": "0.1", "n": "9007199254740993"} {
			assert.Equal(t, []int64{1}, badRows(c.run(withRules(table("t"), rule.OneOf{Column: column, Values: []string{value}}))), column)
		}
		assert.Equal(t, []int64{1}, badRows(c.run(withRules(table("t"), rule.OneOf{Column: "day", Values: []string{"2024-02-29 00:00"}}))))
		if db.Engine != testdb.SQLite { // where any column may hold text
			c.refuses(withRules(table("t"), rule.OneOf{Column: "day", Values: []string{"2024-02-29T00:00Z"}}), "has a zone")
			c.refuses(withRules(table("t"), rule.OneOf{Column: "day", Values: []string{"2024-02-29 10:00"}}), "is not a date")
			c.refuses(withRules(table("t"), rule.OneOf{Column: "n", Values: []string{"1", "one"}}), "value 2 of one_of is not a number")
		}
		switch db.Engine {
		case testdb.Postgres:
			db.Exec("create type mood as enum ('ok', 'OK')", "create table u (v mood)")
		case testdb.MySQL:
			db.Exec("create table u (v varchar(9) character set latin1)")
		case testdb.SQLite:
			db.Exec("create table u (v text collate nocase)")
		default:
			return
		}
		if odd, ok := map[testdb.Engine][4]string{
			testdb.Postgres: {"inet", "'10.0.0.1'", "'10.0.0.2'", "10.0.0.1"}, testdb.MySQL: {"year", "2006", "2007", "2006"},
		}[db.Engine]; ok {
			db.Exec("create table odd (v "+odd[0]+")", "insert into odd values ("+odd[1]+"), ("+odd[2]+"), (null)")
			assert.Equal(t, []int64{1}, badRows(c.run(withRules(table("odd"), rule.OneOf{Column: "v", Values: []string{odd[3], "7"}}))))
		}
		db.Exec("insert into u values ('ok'), ('OK')")
		assert.Equal(t, []int64{1}, badRows(c.run(withRules(table("u"), rule.OneOf{Column: "v", Values: []string{"ok", "é"}}))))
	})
}

func TestMaxAge(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		zone := time.FixedZone("that of the servers", 5*3600+1800)
		timestampType, prefix := "timestamp", "timestamp "
		switch db.Engine {
		case testdb.SQLite:
			zone, prefix = time.UTC, ""
		case testdb.MySQL:
			timestampType = "datetime"
		default:
		}
		now := time.Now().In(zone)
		ago := func(d time.Duration) string { return prefix + "'" + now.Add(-d).Format(time.DateTime) + "'" }
		db.Exec(fmt.Sprintf("create table t (seen %s, day date, ancient %[1]s, never %[1]s, n integer)", timestampType),
			fmt.Sprintf("insert into t values (%s, %s, %s'1960-01-01 00:00:00', null, 1), (%s, null, null, null, 2)",
				ago(2*time.Hour), db.Date(now.AddDate(0, 0, -2).Format(time.DateOnly)), prefix, ago(50*time.Hour)))
		c, sinceMidnight := open(t, db), time.Duration(now.Hour())*time.Hour
		for test, want := range map[rule.MaxAge]string{
			{Column: "seen", Age: 150 * time.Minute}:           "r0 is met",
			{Column: "seen", Age: 90 * time.Minute}:            "r0 is not met: the newest seen is older than 1h30m",
			{Column: "day", Age: 50*time.Hour + sinceMidnight}: "r0 is met",
			{Column: "day", Age: 47*time.Hour + sinceMidnight}: "is not met",
			{Column: "ancient", Age: 24 * time.Hour}:           "older than 24h",
			{Column: "never", Age: time.Hour}:                  "never holds no date or timestamp",
		} {
			o := c.run(withRules(table("t"), test))
			assert.Contains(t, o.Parts[0].Summary, want, test)
			assert.Equal(t, want == "r0 is met", o.Passed, test)
			assert.Nil(t, o.Rules.Results[0].BadRows)
		}
		c.refuses(withRules(table("t"), rule.MaxAge{Column: "n", Age: time.Hour}), "n holds number values")
	})
}

func TestRulesOnZeroDates(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.SQL.SetMaxOpenConns(1)
		db.Exec("set sql_mode = ''", "create table t (z date not null)", "insert into t values (0), (0)")
		c := open(t, db)
		assert.False(t, c.run(withRules(table("t"), rule.MaxAge{Column: "z", Age: time.Hour})).Passed)
		for _, times := range []int{1, 6} {
			tests := slices.Repeat([]rule.Test{rule.NotNull{Column: "z"}, rule.Unique{Columns: []string{"z"}}, rule.Holds{Condition: "z is null"}}, times)
			s := withRules(table("t"), tests...)
			s.AllowWarnings = !db.MariaDB // MySQL warns when it copies a zero date to find repeats
			assert.Equal(t, slices.Repeat([]int64{0, 1, 2}, times), badRows(c.run(s)))
		}
	}, testdb.MySQL)
}

func TestAnErrorIsPlacedAtItsRule(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Shop()
		c, fine := open(t, db), rule.NotNull{Column: "id"}
		failsOnARow := map[testdb.Engine]string{
			testdb.Postgres: "1 / (id - 3) = 0", testdb.Trino: "1 / (id - 3) = 0", testdb.MySQL: "status = 0",
			testdb.SQLite: "abs(case when id = 3 then -9223372036854775808 end) = 0",
		}[db.Engine]
		for want, test := range map[string]rule.Test{
			`column "stauts" does not exist; the nearest names are "status"`: rule.NotNull{Column: "stauts"},
			`table "custmers" does not exist`:                                references("customer_id", "custmers.id"),
			`in the referenced table, column "count" does not exist`:         references("customer_id", "customers.count"),
			`column "di" does not exist`:                                     references("customer_id", "customers.di"),
			"give it a name in sql":                                          rule.Unique{Columns: []string{"lower(status)"}},
			"rule r3: .*nosuch":                                              rule.Holds{Condition: "nosuch = 1"},
			"rule r3: .*(zero|incorrect|overflow)":                           rule.Holds{Condition: failsOnARow},
		} {
			err := c.refuses(withRules(table("orders"), fine, fine, fine, test, fine), want).Err
			assert.Equal(t, argument.Nth("rule", 3), argument.Of(err).With(""), want)
		}
		err := c.refuses(withRules(where("orders", "nosuch = 1"), fine), "nosuch").Err
		assert.Equal(t, argument.Named("where"), argument.Of(err))
		if db.Engine == testdb.MySQL {
			c.refuses(withRules(table("orders"), references("status", "customers.id")), "status holds text values, but customers.id holds number values")
			c.refuses(withRules(table("orders"), rule.Holds{Condition: "id in (select id from customers where name = 0 or id > 0)"}), "server warned")
		}
	})
}

func TestTwoThousandRules(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Fill("t", 50)
		n := map[bool]int64{true: 250, false: 2000}[db.Engine == testdb.Trino] // it compiles each statement
		var tests []rule.Test
		var want []int64
		for i := range n {
			tests, want = append(tests, rule.Holds{Condition: fmt.Sprint("id > ", i)}), append(want, min(i, 50))
		}
		assert.Equal(t, want, badRows(open(t, db).run(withRules(table("t"), tests...))))
	})
}

func TestRulesThatRunApartOnALargeTable(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		largeTable(db)
		s := withRules(table("big"), rule.Unique{Columns: []string{"id"}}, rule.NotNull{Column: "s"}, rule.Unique{Columns: []string{"n"}},
			references("n", "big.id"), rule.Holds{Condition: "id > 7"})
		withValue, outside := db.Int("select count(n) from big"), db.Int("select count(*) from big where n < 1")
		o := openWith(t, db, connect.Settings{MaxConnections: 2}).run(s)
		assert.Equal(t, []int64{0, 50_000, withValue - 6, outside, 7}, badRows(o))
		assert.EqualValues(t, 200_000, *o.RowCount)
	}, sharing...)
}
