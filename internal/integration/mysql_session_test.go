package integration

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-rowcount/internal/check"
	"terraform-provider-rowcount/internal/connect"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/testdb"
)

// answer is a whole result and its warnings.
type answer struct {
	engine.Result
	warnings []string
}

func (a *answer) Warning(text string) { a.warnings = append(a.warnings, text) }

// ask runs SQL below the checks. Each %s is a bound value.
func (c client) ask(q engine.Query, sql string, values ...engine.Value) (*answer, error) {
	bound := make([]engine.SQL, len(values))
	for i, v := range values {
		bound[i] = engine.Bound(v)
	}
	var a answer
	if err := c.Query(c.t.Context(), engine.Format(sql, bound...), q, &a); err != nil {
		return nil, err
	}
	return &a, nil
}

func (c client) warningsOf(sql string, values ...engine.Value) string {
	c.t.Helper()
	a, err := c.ask(engine.Query{Count: true}, sql, values...)
	require.NoError(c.t, err, sql)
	return strings.Join(a.warnings, "; ")
}

func amounts(db *testdb.DB) {
	db.Exec("create table t (id int, amt varchar(10), note text, clean text, day date)",
		"insert into t values (1, '1,500', '1,500', '7', '2024-01-01'), (2, '20', '20', '2000', '2024-01-02')")
}

func TestAServersDefaultsHideNoWarningAndChangeNoText(t *testing.T) {
	testdb.Each(t, func(t *testing.T, shared *testdb.DB) {
		db := shared.Private(t).NewDB(t)
		amounts(db)
		db.Exec("create table people (n varchar(10))", "insert into people values ('José')")
		user := testdb.Unique("reader") // init_connect spares an administrator
		db.NewUser(user, "")
		db.Exec("set global max_error_count = 0, global sql_notes = 0, global sql_mode = '', global group_concat_max_len = 4, " +
			"global init_connect = 'SET NAMES latin1'")
		c := openWith(t, db, connect.Settings{URL: db.URLAt(user, db.Address)})

		assert.EqualValues(t, 1, c.count(where("people", "n = 'José'")))
		assert.Equal(t, "José", c.rows("select n from people")[0][0].Text)
		assert.Empty(t, c.warningsOf("SELECT count(*) FROM t WHERE id > 1"))
		c.refuses(where("t", "amt > 1000"), "allow_warnings")
		c.refuses(where("t", "id / 0 > 1"), "allow_warnings")
		c.refuses(check.Spec{SQL: "select group_concat(amt) as v from t", IncludeRows: true, AllowWarnings: true}, "cut the result short")
		if db.MariaDB {
			assert.Contains(t, c.warningsOf("SELECT count(*) FROM t WHERE id = '1 '"), "1292")
		}
	}, testdb.MySQL)
}

func TestWhichWarningsCount(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		amounts(db)
		c := open(t, db)
		assert.Empty(t, c.warningsOf("SELECT count(*) FROM t WHERE binary amt = '20' && id > 0 AND convert(amt using utf8) <> ''"))
		flood := strings.Repeat("id > 0 && ", 1100) // on MySQL, more deprecation notices than it lists
		assert.NotEmpty(t, c.warningsOf("SELECT count(*) FROM t WHERE "+flood+"amt > 1000"))
		assert.Contains(t, c.warningsOf("SELECT count(*) FROM t WHERE day = '2024-01-01 x' AND id > %s", engine.Int(0)), "1292")
		assert.Contains(t, c.warningsOf("SELECT count(*), (SELECT count(*) FROM t u WHERE u.amt > %s) FROM t", engine.Int(1000)), "1,500")
		assert.Contains(t, c.warningsOf("SELECT count(*), (SELECT count(*) FROM t u WHERE u.amt > 1000) FROM t WHERE id < 0"), "1,500")

		long := "repeat('x', 700000)"
		cut := []string{"group_concat(" + long + ")"}
		if db.MariaDB {
			cut = append(cut, "json_arrayagg("+long+")")
		}
		for _, aggregate := range cut {
			c.refuses(check.Spec{SQL: "select length(" + aggregate + ") as v from t", ValueColumn: "v", AllowWarnings: true}, "cut the result short")
		}
	}, testdb.MySQL)
}

func TestACastComparesWithAColumn(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		for _, collation := range []string{"", "utf8mb4_unicode_ci"} {
			if collation != "" {
				db.Exec("drop table t", "alter database "+db.Name+" collate "+collation)
			}
			db.Exec("create table t (id int, ref varchar(10))", "insert into t values (1, '1'), (2, 'x')")
			assert.EqualValues(t, 1, open(t, db).count(where("t", "cast(id as char) = ref")))
		}
		exact := openWith(t, db, connect.Settings{URL: db.URL() + "?collation=utf8mb4_bin"})
		assert.Zero(t, exact.count(where("t", "'a' = 'A'")))
		openWith(t, db, connect.Settings{URL: db.URL() + "?collation=utf8mb4_nosuch"}).refuses(one, "collation_connection.*utf8mb4_nosuch")
	}, testdb.MySQL)
}

func TestAFloatKeepsEveryDigit(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		const many = 30_000 // more than are drained before the query runs again
		db.Exec("create table t (f float)", fmt.Sprintf("insert into t select 1000003 + i from (%s) s", db.Series(many)))
		c := open(t, db)
		for _, q := range []engine.Query{{}, {Count: true}} {
			a, err := c.ask(q, "SELECT min(f) FROM t")
			require.NoError(t, err)
			assert.Equal(t, "1000004", a.Rows[0][0].Text)
		}
		a, err := c.ask(engine.Query{}, "SELECT f, count(*) FROM t GROUP BY f ORDER BY f")
		require.NoError(t, err)
		require.Len(t, a.Rows, many)
		assert.Equal(t, "1000005", a.Rows[1][0].Text)
		assert.False(t, c.run(check.Spec{SQL: "select min(f) as v from t", ValueColumn: "v", Limits: limit("at_most", "1000000")}).Passed)
	}, testdb.MySQL)
}

func TestKeysThatDifferLateAreToldApart(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Exec("create table t (id int, k text collate utf8mb4_general_ci, m mediumtext)",
			fmt.Sprintf("insert into t select i, concat(repeat('x', 1100), i %% 3), 'y' from (%s) s order by i", db.Series(6)))
		c := open(t, db)
		assert.Len(t, c.rows("select count(distinct id) from t group by k"), 3)
		assert.Len(t, c.rows("select sql_big_result count(*) from t group by k, m"), 3)
		assert.Equal(t, "3", c.rows("select count(distinct k) from t")[0][0].Text)
		assert.Len(t, c.rows("select id from t order by m, k, concat(m, k), concat(k, m)"), 6, "the sort has enough memory")
	}, testdb.MySQL)
}

func TestASpentHourlyQuotaIsNotWaitedFor(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		user := testdb.Unique("quota")
		db.NewUser(user, "with max_connections_per_hour 1")
		relay := testdb.NewRelay(t, db.Address, 0)
		c := openWith(t, db, connect.Settings{URL: db.URLAt(user, relay.Address)})
		c.run(one)
		c.CloseIdle()
		assert.False(t, engine.Transient(c.refuses(one, "max_connections_per_hour").Err))
		assert.EqualValues(t, 2, relay.Accepted.Load())
	}, testdb.MySQL)
}

func TestARelativeThatDoesNotEnforceReadOnlyIsRefused(t *testing.T) {
	db := testdb.Start(t, "mariadb").NewDB(t)
	t.Parallel()
	relay := testdb.NewRelay(t, db.Address, 0)
	relay.EditGreeting(func(greeting []byte) { copy(greeting[5:], "8.0.11-TiDB-") })
	err := openWith(t, db, connect.Settings{URL: db.Via(relay.Address)}).refuses(one, `\(8.0.11-TiDB-.*does not enforce read-only`).Err
	assert.False(t, engine.Transient(err))
}

func TestABoundDatesEndingIsNotDroppedSilently(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Exec("create table t (at timestamp, label varchar(30) charset latin1)", "insert into t values ('2024-01-01 00:00:00', '2024-01-01 café')")
		c := open(t, db)
		bound := func(condition, value string) check.Spec {
			s := where("t", condition)
			s.Variables = engine.Variables{"v": {text(value)}}
			return s
		}
		for _, value := range []string{"2024-01-01T00:00:00Z", "2024-01-01 00:00:00 EST", "2024-01-01 x"} {
			c.refuses(bound("at >= :v", value), "1292")
		}
		assert.EqualValues(t, 1, c.count(bound("at >= :v", "2024-01-01T00:00:00")))
		assert.EqualValues(t, 1, c.count(bound("label = :v", "2024-01-01 CAFÉ")))
	}, testdb.MySQL)
}
