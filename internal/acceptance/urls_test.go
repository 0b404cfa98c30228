package acceptance

import (
	"fmt"
	"net"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-rowcount/internal/clitest"
	"terraform-provider-rowcount/internal/samples"
	"terraform-provider-rowcount/internal/testdb"
)

// declareDatabases gives each URL a key among the provider's databases, and gives for each a check of its table t.
func declareDatabases(p *clitest.Project, password string, urls ...string) (checks []string) {
	var entries strings.Builder
	for i, url := range urls {
		key := fmt.Sprint("db", i)
		settings := arguments("url", url)
		if password != "" {
			settings += arguments("password", password)
		}
		fmt.Fprintf(&entries, "%s = {\n%s}\n", key, settings)
		checks = append(checks, fmt.Sprintf("%s# %q", arguments("table", "t", "database", key), url))
	}
	p.Write("provider.tf", fmt.Sprintf("provider \"rowcount\" {\n databases = {\n%s}\n}", entries.String()))
	return checks
}

// assertURLsLeadToT wants the table t, with 2 rows, at each URL.
func assertURLsLeadToT(t *testing.T, p *clitest.Project, password string, urls ...string) {
	t.Helper()
	counts := map[string]int64{}
	for _, check := range declareDatabases(p, password, urls...) {
		counts[check] = 2
	}
	assertCounts(t, p, counts)
}

// forwardFromIPv6 gives an address on [::1] that leads to a server.
func forwardFromIPv6(t *testing.T, target string) string {
	t.Helper()
	listener, err := net.Listen("tcp", "[::1]:0")
	if err != nil {
		t.Skip("this machine has no IPv6 loopback:", err)
	}
	return testdb.NewRelayOn(t, listener, target, 0).Address
}

func TestURLsAsPeopleWriteThem(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Fill("t", 2)
		p := clitest.New(t, nil)
		urls := samples.URLs(db, p.Dir)
		if db.Engine == testdb.Postgres && !db.Pooled() && db.AtLeast(17) {
			urls = append(urls, db.URL()+"?sslnegotiation=direct")
		}
		assertURLsLeadToT(t, p, db.Password(), urls...)
	})
}

func TestAnIPv6Address(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Fill("t", 2)
		countsAt(t, db, db.Via(forwardFromIPv6(t, db.Address)), 2)
	}, testdb.Postgres, testdb.MySQL, testdb.Trino)
}

func TestThePortAndPasswordMayComeFromPostgresEnvironment(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Fill("t", 2)
		p := clitest.New(t, nil).Set("PGPORT", testdb.Port(db.Address)).Set("PGPASSWORD", db.Password())
		assertURLsLeadToT(t, p, "", db.Via("127.0.0.1"))

		p = clitest.New(t, nil)
		p.Write(".pgpass", "127.0.0.1:*:*:owner:"+db.Password()+"\n")
		require.NoError(t, os.Chmod(p.Path(".pgpass"), 0o600))
		assertURLsLeadToT(t, p, "", db.URL())
	}, testdb.Postgres)
}

func TestAURLInAnotherFormShowsTheRightOneAndNoPassword(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		const form = `postgres://|mysql://`
		for url, pattern := range map[string]string{
			fmt.Sprintf("owner:hunter2@tcp(%s)/%s", db.Address, db.Name):                                       form,
			fmt.Sprintf("host=127.0.0.1 port=%s dbname=%s password=hunter2", testdb.Port(db.Address), db.Name): form,
			db.URLAt("owner:"+testdb.Password, db.Address):                                                     "password",
		} {
			p := clitest.New(t, nil).Set("ROWCOUNT_URL", url).Config(`data "rowcount_check" "c" { table = "t" }`)
			p.Plan().Fails(pattern).Omits(`hunter2|p@ss|w#rd|rd%20|"ss"|lookup|cannot connect`)
		}
	}, testdb.Postgres, testdb.MySQL)
}

func TestAFullSupavisorIsWaitedFor(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Fill("t", 2)
		relay := db.BehindFullSupavisor()
		clitest.New(t, db).Set("ROWCOUNT_URL", db.Via(relay.Address)+"?sslmode=disable").
			Config("data \"rowcount_check\" \"c\" {\n table = \"t\"\n on_unmet = \"fail\"\n}").Plan().OK()
		assert.EqualValues(t, 2, relay.Accepted.Load())
	}, testdb.Postgres)
}

func TestAServerNeedsOnlyWhatKeepsACheckSafe(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Fill("t", 2)
		user := testdb.Unique("reader")
		db.NewUser(user, "")
		db.Exec("revoke execute on function pg_advisory_unlock_all from public")
		countsAt(t, db, db.URLAt(user, db.Direct), 2)
		db.Exec("revoke execute on function set_config from public")
		asserting(t, db, db.URLAt(user, db.Direct), `table = "t"`).Apply().Fails(`server \(PostgreSQL \d+.*\) does not accept the setting \w+, which is needed to`)
	}, testdb.Postgres)
}

func TestAMySQLEstimateIsNotTheCachedZero(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Exec("create table t (id bigint) stats_auto_recalc = 0", "analyze table t")
		db.Int("select table_rows from information_schema.tables where table_schema = database()") // fills the cache
		db.Fill("t", 1000)
		assertResults(t, clitest.New(t, db), "passed", map[string]string{arguments("table", "t", "count_mode", "estimate") + "at_least = 900": "true"})
	}, testdb.MySQL)
}

// TiDB is played by a server whose greeting is edited.
func TestAServerThatCannotBeMadeReadOnlyIsRefusedByName(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		if !db.MariaDB {
			t.Skip("the version in MySQL's greeting is too short to be overwritten")
		}
		relay := testdb.NewRelay(t, db.Address, 0)
		relay.EditGreeting(func(greeting []byte) { copy(greeting[5:], "8.0.11-TiDB-") })
		asserting(t, db, db.Via(relay.Address), `table = "t"`).Apply().Fails(`\(8.0.11-TiDB-.*does not enforce read-only`)
	}, testdb.MySQL)
}
