package integration

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-rowcount/internal/check"
	"terraform-provider-rowcount/internal/connect"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/testdb"
)

var writes = []string{
	"delete from t", "update t set id = 0", "insert into t values (9)", "drop table t", "truncate table t", "create table made as select * from t",
	"alter table t add extra integer",
}

func assertUntouched(t *testing.T, db *testdb.DB) {
	t.Helper()
	assert.EqualValues(t, 6, db.Int("select sum(id) from t"))
	c := open(t, db)
	assert.Len(t, c.rows("select * from t")[0], 1)
	c.refuses(table("made"), "does not exist")
}

func TestNoCheckWrites(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Fill("t", 3)
		file := filepath.Join(db.FileDir(), testdb.Unique("file"))
		attempts := append([]string{
			"select 1; delete from t", "select 1; commit; delete from t", "select 1) x; delete from t; select * from (select 1",
			"with gone as (delete from t returning *) select * from gone", "with x as (select 1) delete from t", "select * into made from t",
			"with x as (select 1) insert into t select * from x", "explain analyze delete from t", "explain analyze create table made as select 1",
			"set session transaction read write", "call wipe()", "do $$ begin delete from t; end $$", "select wipe()",
		}, writes...)
		switch db.Engine {
		case testdb.Postgres:
			db.Exec("create function wipe() returns int language sql as 'delete from t; select 1'", "create sequence s")
			attempts = append(attempts, "copy t to '"+file+"'", "select nextval('s')", "select * from t for update",
				"select set_config('transaction_read_only', 'off', false), wipe()",
				"select pg_catalog.lo_export(lo_from_bytea(0, 'x'), '"+file+"')", `select "pg_stat_reset"()`)
		case testdb.MySQL:
			db.Exec("create function wipe() returns int deterministic begin delete from t; return 1; end")
			attempts = append(attempts, "select * from t into outfile '"+file+"'", "select 1.into outfile '"+file+"'", `select \Ninto outfile '`+file+"'",
				"select @a. into outfile '"+file+"'", "select 1 /*! into outfile '"+file+"' */", "select 1 /*M! into dumpfile '"+file+"' */",
				"set statement tx_read_only = 0 for delete from t", "select 1 into @a", "select 1 --1 into outfile '"+file+"'")
		case testdb.SQLite:
			file = filepath.Join(t.TempDir(), "file")
			attempts = append(attempts, "attach '"+file+"' as x", "vacuum into '"+file+"'", "pragma query_only = 0", "pragma user_version = 5",
				"pragma journal_mode(wal)", "pragma case_sensitive_like = 1", "pragma optimize", "pragma foreign_keys_check")
		default:
		}
		c := openWith(t, db, connect.Settings{MaxConnections: 1})
		for _, sql := range attempts {
			c.refuses(fromSQL(sql), ".")
			c.refuses(check.Spec{SQL: sql, IncludeRows: true}, ".")
			c.refuses(where("t", "1 = 1); "+sql+"; select (1"), ".")
			c.refuses(where("t", "id in ("+sql+")"), ".")
		}
		assertUntouched(t, db)
		assert.NoFileExists(t, file)
	})
}

// The session holds even for a statement that the tokenizer would have let through.
func TestTheSessionIsReadOnly(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Fill("t", 3)
		file := filepath.Join(t.TempDir(), "file")
		run := open(t, db).Runner(0)
		for _, sql := range append([]string{"select 1; commit; delete from t", "vacuum into '" + file + "'", "delete from t returning id"}, writes...) {
			_, err := run(t.Context(), engine.Raw(sql))
			require.Error(t, err, sql)
		}
		_, _ = run(t.Context(), engine.Raw("explain analyze create table made as select 1")) // only the rollback undoes this one
		assertUntouched(t, db)
		assert.NoFileExists(t, file)
	}, testdb.Postgres, testdb.MySQL, testdb.SQLite)
}

func TestNoCheckChangesTheNextOnesSession(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		change := []string{"select set_config('timezone', 'UTC', false)", "select pg_advisory_lock(7)", "select pg_advisory_lock(7), 1 / (random() * 0)::int"}
		look := "select current_setting('timezone') as a, (select count(*) from pg_locks where locktype = 'advisory' " +
			"and database = (select oid from pg_database where datname = current_database())) as b"
		if db.Engine == testdb.MySQL {
			db.Exec("create function shift() returns int deterministic begin set time_zone = '+00:00'; return 1; end")
			change = []string{"select @a := 1", "select get_lock(database(), 0)", "select shift()", "select last_insert_id(5)"}
			look = "select @a as a, is_free_lock(database()) as b, @@time_zone as c, last_insert_id() as d"
		}
		c := openWith(t, db, connect.Settings{MaxConnections: 1})
		before := c.rows(look)
		for _, sql := range change {
			c.try(check.Spec{SQL: sql, IncludeRows: true})
			// The server lets go of a closed session's locks a moment later.
			require.Eventually(t, func() bool { return assert.ObjectsAreEqual(before, c.rows(look)) }, patience, tick, sql)
		}
	}, testdb.Postgres, testdb.MySQL)
}

func TestAMissingSQLiteFileIsNotCreated(t *testing.T) {
	t.Parallel()
	db := testdb.Start(t, "sqlite").Unmade(t)
	c := open(t, db)
	assert.True(t, engine.Transient(c.refuses(fromSQL("select 1"), "file does not exist").Err))
	assert.NoFileExists(t, db.Name)
	require.NoError(t, os.WriteFile(db.Name, []byte("id,name\n1,this is not a database at all\n"), 0o600))
	c.refuses(table("t"), "not a database")
}

func TestAdministrativeFunctionsAreRefused(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		c := open(t, db)
		for _, call := range []string{
			"pg_buffercache_evict_all()", "heap_force_kill('t', '{}')", "pg_truncate_visibility_map('t')", "autoprewarm_dump_now()",
			"pg_clear_relation_stats('public', 't')", "pg_replication_origin_drop('o')", "dblink_send_query('c', 'select 1')",
		} {
			c.refuses(fromSQL("select * from "+call), "changes the server")
		}
	}, testdb.Postgres)
}
