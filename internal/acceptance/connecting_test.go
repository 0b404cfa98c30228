package acceptance

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-rowcount/internal/clitest"
	"terraform-provider-rowcount/internal/testdb"
)

// asserting is a project with one assertion, on the database at a URL.
func asserting(t *testing.T, db *testdb.DB, url, arguments string) *clitest.Project {
	t.Helper()
	return clitest.New(t, db).Set("ROWCOUNT_URL", url).Config("resource \"rowcount_assertion\" \"a\" {\n%s\n}", arguments)
}

func countsAt(t *testing.T, db *testdb.DB, url string, rows int) {
	t.Helper()
	asserting(t, db, url, fmt.Sprintf("table = \"t\"\n equal_to = %d", rows)).Apply().OK()
}

func TestPostgresURLsFromOtherTools(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Exec(`create schema "Sales"`, "create schema sales")
		db.Fill("t", 1)
		db.Fill(`"Sales".t`, 2)
		db.Fill("sales.t", 3)
		countsAt(t, db, db.URL()+"?keepalives_idle=30&gssencmode=disable&sslcompression=0&hostaddr=127.0.0.1&sslmode=no-verify", 1)
		countsAt(t, db, db.URL()+"?schema=Sales&pgbouncer=true&connection_limit=1", 2)
		countsAt(t, db, db.URL()+"?currentSchema=sales", 3)
		countsAt(t, db, db.URL()+"?options=-c%20search_path%3Dsales", 3)
		user := testdb.Unique("me") + "@corp"
		db.NewUser(`"`+user+`"`, "")
		countsAt(t, db, fmt.Sprintf("postgres://%s/%s?user=%s", db.Direct, db.Name, user), 1)

		asserting(t, db, db.URL()+"?gssencmode=require", `table = "t"`).Apply().Fails(`"gssencmode" .* not supported`)
		asserting(t, db, db.URL()+"?sslmode=require&sslaccept=strict", `table = "t"`).Apply().Fails("does not verify")
		p := asserting(t, db, db.URL()+"?service=strict", `table = "t"`)
		p.Write(".pg_service.conf", "[strict]\nsslmode=verify-full\n")
		p.Set("PGSERVICEFILE", p.Path(".pg_service.conf")).Apply().Fails("does not verify")
	}, testdb.Postgres)
}

func TestPostgresHostsThatAreSilentOrAdmitNoTLS(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Fill("t", 1)
		silent := testdb.NewRelay(t, db.Direct, 0)
		silent.Stalled.Store(true)
		user := testdb.Unique("plain")
		db.NewUser(user, "in role "+testdb.PlainRole)
		countsAt(t, db, db.URLAt(user, silent.Address+","+db.Direct)+"?connect_timeout=2", 1)
	}, testdb.Postgres)
}

func TestMySQLGivesNoWrongCount(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Exec("create table t (id int, ref varchar(10), amt text, f float)", "insert into t values (1, '1', '1,500', 1000004)")
		try := func(parameters, arguments string) clitest.Run {
			return asserting(t, db, db.URL()+parameters, arguments).Apply()
		}
		try("", "table = \"t\"\n where = \"cast(id as char) = ref && binary ref = '1'\"\n equal_to = 1").OK().Omits("may be wrong")
		try("?collation=utf8mb4_bin", "table = \"t\"\n where = \"'a' = 'A'\"\n equal_to = 0").OK()
		try("", "table = \"t\"\n where = \"amt > 1000\"\n equal_to = 0").Fails("1,500.*allow_warnings")
		try("", "sql = \"select max(f) as v from t\"\n value_column = \"v\"\n at_most = 1000000").Fails("1,?000,?004")

		user := testdb.Unique("quota")
		db.NewUser(user, "with max_connections_per_hour 1")
		p := asserting(t, db, db.URLAt(user, db.Address), "table = \"t\"\n equal_to = 0\n wait { interval = \"10ms\" }")
		p.Apply().Fails("max_connections_per_hour").Omits("gave up")
	}, testdb.MySQL)
}

func TestAWaitSeesAColumnAndAMaterializedViewArrive(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Fill("t", 1)
		waitFor := func(arguments, complaint, migration string) {
			p := asserting(t, db, db.URL(), arguments+"\n wait { interval = \"100ms\" }").Set("TF_LOG_PROVIDER", "info")
			apply := p.Start("apply", "-auto-approve")
			apply.Await("poll 1:")
			db.Exec(migration)
			apply.Wait().OK().Says("poll 1:.*" + complaint)
		}
		waitFor("table = \"t\"\n where = \"added is null\"\n equal_to = 1", "added", "alter table t add added integer")
		if db.Engine == testdb.Postgres {
			db.Exec("create materialized view m as select * from t with no data")
			waitFor(`table = "m"`, "not been populated", "refresh materialized view m")
		}
	}, testdb.Postgres, testdb.MySQL, testdb.SQLite)
}

func TestTooManyBoundValuesEndAWaitAtOnce(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Fill("t", 1)
		asserting(t, db, db.URL(), `
			table     = "t"
			where     = join(" or ", [for i in range(66) : "id in (:ids)"])
			variables = { ids = range(1000) }
			equal_to  = 1
			wait { max_attempts = 2 }`).Apply().Fails("66000 bound values, but this engine takes at most (65535|32766);").Omits("gave up")
	})
}

func TestEstimatesOfTablesThatWereNeverAnalysed(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Exec("create table t (id bigint) partition by range (id)",
			"create table low partition of t for values from (0) to (2000) with (autovacuum_enabled = false)")
		db.Fill("t", 1000)
		p := clitest.New(t, db).Config("data \"rowcount_check\" \"c\" {\n table = \"t\"\n count_mode = \"estimate\"\n}")
		p.Apply().Fails("no statistics")
		db.Exec("analyze low", "create table high partition of t for values from (2000) to (4000)")
		p.Apply().OK()
		assert.Equal(t, "1000", p.Attribute("rowcount_check.c.row_count"))
	}, testdb.Postgres)
}

func TestAnOldSQLiteFileIsCompared(t *testing.T) {
	db := inSQLite(t)
	other := db.Namesake()
	for _, file := range []*testdb.DB{db, other} {
		file.ExecInClient(`create virtual table notes using fts4(body); insert into notes values ('late'), ('paid');
			create view paid as select * from notes where body = "paid"`)
	}
	p := clitest.New(t, db).Config(`
		provider "rowcount" {
			databases = { other = { url = %q } }
		}
		resource "rowcount_assertion" "view" {
			table    = "paid"
			equal_to = 1
		}
		resource "rowcount_comparison" "c" {
			all_tables = true
			target { database = "other" }
		}`, other.URL())
	p.Apply().OK()
	other.ExecInClient("delete from notes where body = 'late'")
	p.Apply("-replace=rowcount_comparison.c").Fails("notes")
}

func TestCtrlCEndsPasswordCommand(t *testing.T) {
	db := testdb.Start(t, "postgres").NewDB(t)
	t.Parallel()
	p := clitest.New(t, nil).Config(`
		provider "rowcount" {
			url              = %q
			password_command = ["sh", "-c", "echo $$ > pid; exec sleep 600"]
		}
		data "rowcount_check" "c" { sql = "select 1" }`, db.URL())
	plan := p.Start("plan")
	require.Eventually(t, func() bool { return strings.HasSuffix(p.Read("pid"), "\n") }, patience, tick)
	pid, err := strconv.Atoi(strings.TrimSpace(p.Read("pid")))
	require.NoError(t, err)
	command, err := os.FindProcess(pid)
	require.NoError(t, err)
	defer func() { _ = command.Kill() }()
	plan.Interrupt()
	plan.Wait().Exits(1).Omits("did not finish|timed out")
	assert.Eventually(t, func() bool { return command.Signal(syscall.Signal(0)) != nil }, patience, tick, "the command is ended")
}

func TestTheDebugLogShowsEachStatement(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Shop()
		p := asserting(t, db, db.URL(), "table = \"orders\"\n where = \"status not in ('hunter1', :v)\"\n variables = { v = \"hunter2\" }\n at_least = 1")
		p.Set("TF_LOG_PROVIDER", "debug").Set("TF_LOG_PATH", p.Path("log")).Apply().OK()
		assert.Regexp(t, `ran a statement.*status not in \('\.\.\.', `, p.Read("log"))
		assert.Regexp(t, `ran a statement.*database=\S*`+db.Name, p.Read("log"))
		assert.NotRegexp(t, "hunter|p@ss", p.Read("log"))
	})
}
