package integration

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-rowcount/internal/check"
	"terraform-provider-rowcount/internal/connect"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/testdb"
)

func TestRowSecurityIsAnError(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Fill("t", 10)
		user := testdb.Unique("reader")
		db.NewUser(user, "")
		db.Exec("alter table t enable row level security", "create policy few on t using (id <= 3)")
		s := connect.Settings{URL: db.URLAt(user, db.Address)}
		openWith(t, db, s).refuses(table("t"), "row_security = true")
		s.RowSecurity = true
		assert.EqualValues(t, 3, openWith(t, db, s).count(table("t")))
	}, testdb.Postgres)
}

func TestMySQLWarningsReachTheUser(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Shop()
		c := openWith(t, db, connect.Settings{MaxConnections: 1})
		for _, s := range []check.Spec{
			where("orders", "status = 0"), where("orders", "placed > 'junk'"), where("orders", "id = 'junk'"), fromSQL("select 'junk' + 1"),
			{SQL: "select id from orders where status = :zero", Variables: engine.Variables{"zero": {number("0")}}, Mode: check.Bounded},
			{SQL: "select * from orders where status = 0", IncludeRows: true},
		} {
			c.refuses(s, "(?i)incorrect")
			s.AllowWarnings = true
			o := c.try(s)
			assert.Regexp(t, "(?i)incorrect", fmt.Sprint(o.Warnings, o.Err), s) // MySQL refuses the junk date
			assert.Empty(t, c.run(fromSQL("select 1")).Warnings, "a warning is its own query's")
		}
		if db.MariaDB {
			c.refuses(check.Spec{SQL: db.Series(1000) + " limit rows examined 10", IncludeRows: true}, "cut the result short")
		}
		c.refuses(check.Spec{SQL: "select repeat('x', 2000000000) as v", IncludeRows: true}, "too large")
	}, testdb.MySQL)
}

func TestAnErrorAfterTheFirstRowsIsAnError(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Fill("t", 3000)
		failing := map[testdb.Engine]string{
			testdb.Postgres: "1 / (2900 - id)", testdb.Trino: "1 / (2900 - id)", testdb.MySQL: "exp(if(id = 2900, 1000, 1))",
			testdb.SQLite: "abs(case when id = 2900 then -9223372036854775808 end)",
		}[db.Engine]
		c, sql := open(t, db), "select id, "+failing+" as v from t"
		for _, s := range []check.Spec{fromSQL(sql), {SQL: sql, Where: "id > 0"}, {SQL: sql, IncludeRows: true}} {
			c.refuses(s, "(?i)zero|range|overflow")
		}
	})
}

func TestACutConnectionIsAnError(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		relay := testdb.NewRelay(t, db.Address, 0)
		c := openWith(t, db, connect.Settings{URL: db.Via(relay.Address)})
		relay.CutAfter.Store(100_000)
		c.refuses(check.Spec{SQL: db.Series(100_000), IncludeRows: true, MaxRows: 100_000}, "connection .* lost")
	}, networked...)
}

func TestAReplacedSQLiteFileIsReadAnew(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		other := db.NewDB(t)
		db.Fill("t", 3)
		other.Fill("t", 2)
		c := open(t, db)
		assert.EqualValues(t, 3, c.count(table("t")))
		require.NoError(t, os.Rename(other.Name, db.Name))
		assert.EqualValues(t, 2, c.count(table("t")))
	}, testdb.SQLite)
}

// generator makes seeded data and SQL that all engines accept.
type generator struct{ *rand.Rand }

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) text() string {
	return g.pick("'a'", "'A'", "''", "'it''s'", "'--;'", "':x'", "'/*)'", "'?%'")
}

func (g generator) fill(db *testdb.DB, name string) {
	rows := make([]string, 1+g.IntN(60))
	for i := range rows {
		rows[i] = fmt.Sprintf("(%d, %s, %s)", i, g.pick("null", "0", "1", "2", "3", "-1"), g.pick("null", g.text(), g.text()))
	}
	db.Exec("create table "+name+" (id integer, n integer, s varchar(10))", "insert into "+name+" values "+strings.Join(rows, ", "))
}

func (g generator) predicate(depth int) string {
	if depth > 0 && g.IntN(3) > 0 {
		format := g.pick("%s and %s", "%s or %s", "not (%s) /* ) */ and (%s)", "%s -- ;\n or %s")
		return fmt.Sprintf(format, g.predicate(depth-1), g.predicate(depth-1))
	}
	return g.pick("n is null", "s is not null", "s = "+g.text(), "s like "+g.text(), "n in (1, null)", "n not in (1, 2)",
		fmt.Sprintf("n %s %d", g.pick("<", ">=", "<>", "="), g.IntN(4)), fmt.Sprintf("id %% %d = 1", 2+g.IntN(5)), "coalesce(n, 2) between 1 and 2")
}

func (g generator) query(db *testdb.DB) string {
	a, b := "a where "+g.predicate(2), "b where "+g.predicate(1)
	paging := fmt.Sprintf("limit %d offset %d", g.IntN(30), g.IntN(30))
	if db.Engine == testdb.Trino || db.MariaDB {
		paging = fmt.Sprintf("offset %d rows", g.IntN(30))
	}
	return g.pick(
		"select * from "+a, "select distinct n, s from "+a, "select n + 1, n + 1 from "+a, "select n, count(*) from "+a+" group by n having count(*) > 1",
		"select n from "+a+" "+g.pick("union", "union all", "except", "intersect")+" select n from "+b, "select * from "+a+" order by id "+paging,
		"with w as (select * from "+a+") select * from w "+g.pick("", "left")+" join b on b.n = w.n", "select rank() over (order by n), s from "+a,
		"select * from "+a+" and n in (select n from "+b+")", "select * from a join b on a.id = b.id order by a.id "+paging,
	)
}

func streamed(t *testing.T, db *testdb.DB, sql string) (n int64) {
	t.Helper()
	rows, err := db.SQL.QueryContext(t.Context(), sql)
	require.NoError(t, err, sql)
	defer rows.Close()
	for rows.Next() {
		n++
	}
	require.NoError(t, rows.Err(), sql)
	return n
}

func TestCountsAgreeWithTheBareDriver(t *testing.T) {
	testdb.Each(t, func(t *testing.T, first *testdb.DB) {
		rounds := 100
		if first.Engine == testdb.Trino {
			rounds = 12
		}
		for seed := range uint64(3) {
			g, db := generator{rand.New(rand.NewPCG(seed, 1))}, first.NewDB(t)
			g.fill(db, "a")
			g.fill(db, "b")
			c := open(t, db)
			for range rounds {
				sql, predicate := g.query(db), g.predicate(3)
				assert.Equal(t, streamed(t, db, sql), c.count(fromSQL(sql+g.pick("", ";", " -- end", ";\r\n"))), sql)
				want := streamed(t, db, "select * from a where "+predicate)
				assert.Equal(t, want, c.count(where("a", predicate)), predicate)
				split := check.Spec{SQL: "select * from a", Split: []check.Branch{{Where: predicate}}, Variables: engine.Variables{}}
				assert.Equal(t, want, c.run(split).Branches[0].Count, predicate)
			}
		}
	})
}

func TestMessagesHideStringLiterals(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Shop()
		c := open(t, db)
		for _, s := range []check.Spec{where("orders", "id = cast('hunter2' as decimal)"), fromSQL("select id from orders where 'hunter2' 'hunter2' id")} {
			for _, s.AllowWarnings = range []bool{false, true} {
				o := c.try(s)
				assert.NotContains(t, fmt.Sprint(o.Summary, o.Err, o.Warnings), "hunter2")
			}
		}
	})
}
