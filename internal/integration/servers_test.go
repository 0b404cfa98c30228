package integration

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-rowcount/internal/check"
	"terraform-provider-rowcount/internal/connect"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/testdb"
)

func TestAServerWithoutAnOptionalFunctionWorksAndOneWithoutAGuardIsRefused(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Fill("t", 100)
		user := testdb.Unique("reader")
		db.NewUser(user, "")
		db.Exec("revoke execute on function pg_advisory_unlock_all from public")
		relay := testdb.NewRelay(t, db.Direct, 0)
		s := connect.Settings{URL: db.URLAt(user, relay.Address), MaxConnections: 1}
		c := openWith(t, db, s)
		c.crowd(20)
		assert.EqualValues(t, 2, relay.Accepted.Load(), "it is learnt once")
		c.rows("select pg_advisory_lock(7)")
		const locks = "select count(*) from pg_locks join pg_database d on d.oid = database where locktype = 'advisory' and datname = current_database()"
		require.Eventually(t, func() bool { return db.Int(locks) == 0 }, patience, tick)

		db.Exec("revoke execute on function set_config from public")
		err := openWith(t, db, s).refuses(table("t"), `server \(PostgreSQL \d+.*\) does not accept the setting \w+, which is needed to .*permission denied`).Err
		assert.False(t, engine.Transient(err))
	}, testdb.Postgres)
}

func estimateOfT() check.Spec {
	s := table("t")
	s.Mode = check.Estimate
	return s
}

func TestAnEstimateIsNeverZeroForAFullTable(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		c := open(t, db)
		if db.Engine == testdb.Postgres {
			db.Exec("create table t (id bigint) with (autovacuum_enabled = false)", "analyze t")
		} else {
			db.Exec("create table t (id bigint) stats_auto_recalc = 0", "analyze table t")
		}
		assert.Zero(t, c.count(estimateOfT()))
		db.Fill("t", 1000)
		if db.Engine == testdb.Postgres {
			c.refuses(estimateOfT(), "no statistics")
		} else {
			assert.InDelta(t, 1000, c.count(estimateOfT()), 100)
		}
	}, testdb.Postgres, testdb.MySQL)
}

func TestAnEstimateSumsPartitions(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Exec("create table t (id bigint) partition by range (id)", "create table low partition of t for values from (0) to (2000)")
		db.Fill("t", 1000)
		db.Exec("analyze low", "create table high partition of t for values from (2000) to (4000) with (autovacuum_enabled = false)")
		c := open(t, db)
		assert.EqualValues(t, 1000, c.count(estimateOfT()))
		db.Exec("insert into t values (3000)")
		c.refuses(estimateOfT(), "no statistics")
	}, testdb.Postgres)
}

func TestWhatAMigrationWillBringIsNotYet(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Fill("t", 1)
		c := open(t, db)
		assert.True(t, engine.Transient(c.refuses(where("t", "added = 1"), "added").Err))
		if db.Engine == testdb.Postgres {
			db.Exec("create materialized view m as select * from t with no data")
			assert.True(t, engine.Transient(c.refuses(table("m"), "not been populated").Err))
		}
	})
}

func TestBoundValuesWorkUpToAStatedLimit(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Fill("t", 3)
		c := open(t, db)
		with := func(n int) check.Spec {
			s := where("t", "id in (:ids)")
			s.Variables = engine.Variables{"ids": slices.Repeat(engine.Variable{engine.Int(2)}, n)}
			return s
		}
		most := map[testdb.Engine]int{testdb.Postgres: 65535, testdb.MySQL: 65535, testdb.SQLite: 32766, testdb.Trino: 65535}[db.Engine]
		assert.EqualValues(t, 1, c.count(with(most)))
		assert.False(t, engine.Transient(c.refuses(with(most+1), fmt.Sprint("takes at most ", most)).Err))
	})
}

func TestASQLiteViewMayHoldADoubleQuotedString(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Shop()
		db.ExecInClient(`create view paid as select * from orders where status = "paid"`)
		c := openWith(t, db, connect.Settings{MaxConnections: 1})
		assert.EqualValues(t, 3, c.count(table("paid")))
		assert.EqualValues(t, 2, c.count(where("paid", `"customer_id" = 1`)))
		c.refuses(where("paid", `"custmer_id" <> 1`), "no such column.*custmer_id")
		c.refuses(where("orders", `status = "paid"`), "no such column.*paid")
	}, testdb.SQLite)
}

func TestSQLiteFullTextTablesOfVersions3And4(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Shop()
		db.ExecInClient(`
			create virtual table notes using fts4(title text, "the body", tokenize=porter, prefix="2,3");
			insert into notes (docid, title, "the body") values (7, 'a', 'late delivery'), (9, 'b', null);
			create virtual table old using fts3; insert into old values ('x');
			create virtual table names using fts4(content="customers", name);
			create virtual table bare using fts4(content="", a); insert into bare (docid, a) values (1, 'x');
			create view titles as select title from notes`)
		c := open(t, db)
		for name, want := range map[string]int64{"notes": 2, "old": 1, "names": 4, "titles": 2} {
			assert.Equal(t, want, c.count(table(name)), name)
		}
		assert.Equal(t, [][]engine.Value{{number("7"), text("a"), text("late delivery")}}, c.rows("select docid, * from notes where rowid = 7"))
		assert.EqualValues(t, 4, c.count(fromSQL("select 1 from notes a, notes b")))
		c.refuses(where("notes", "notes match 'late'"), "MATCH")
		c.refuses(table("bare"), "cannot be read")

		dialect, err := c.Dialect(t.Context())
		require.NoError(t, err)
		listing, err := dialect.Tables(t.Context(), c.Runner(0), nil)
		require.NoError(t, err)
		for _, table := range listing.Tables {
			assert.Equal(t, table.Name == "titles" || strings.Contains(table.Name, "_"), table.Derived, table.Name)
		}
	}, testdb.SQLite)
}
