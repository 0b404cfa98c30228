package acceptance

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-rowcount/internal/clitest"
	"terraform-provider-rowcount/internal/testdb"
)

func TestNoSecretLeaks(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Fill("t", 1)
		const secrets = `p@ss|p%40ss|w#rd|hunter2`
		p := gated(t, nil, `on_error = "warn"`).Set("TF_LOG", "trace")
		for _, settings := range []string{
			fmt.Sprintf("url = %q", db.URLWith(testdb.Password, db.Address)),
			fmt.Sprintf("url = %q\n password = \"hunter2\"", db.URL()),
			fmt.Sprintf("url = %q\n password_command = [\"cat\", \"token\"]", db.URL()),
		} {
			p.Write("token", "hunter2")
			p.Write("provider.tf", "provider \"rowcount\" {\n"+settings+"\n}")
			p.Apply().OK().Says("Received request").Omits(secrets)
			assert.NotRegexp(t, secrets, p.Read("terraform.tfstate"))
		}
		for _, bad := range []string{db.URLAt("owner:"+testdb.Password, db.Address), "owner:hunter2@tcp(localhost)/db", "host=a password=hunter2"} {
			p.Write("provider.tf", fmt.Sprintf("provider \"rowcount\" {\n url = %q\n}", bad))
			p.Run("validate").Fails("url: the URL (should look like|does not parse.*`password`)").Omits(secrets)
		}
	}, testdb.Postgres, testdb.MySQL)
}

func TestAConversionWarningIsAnErrorUnlessAllowed(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Exec("create table t (s varchar(9))", "insert into t values ('abc')")
		p := gated(t, db, "where = \"s = 0\"\n equal_to = 1")
		p.Apply().Fails("Truncated incorrect.*allow_warnings")
		regate(p, "where = \"s = 0\"\n equal_to = 1\n allow_warnings = true")
		p.Apply().OK().Says("Warning: Count may be wrong: t .*Truncated incorrect")
		p.Plan().OK().Says("Warning: Count may be wrong")
	}, testdb.MySQL)
}

func TestAThousandChecksStayWithinMaxConnections(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Fill("t", 1000)
		relay := testdb.NewRelay(t, db.Address, 0)
		clitest.New(t, db).Set("ROWCOUNT_URL", db.Via(relay.Address)).Config(`
			provider "rowcount" { max_connections = 4 }
			data "rowcount_check" "c" {
				count    = 1000
				table    = "t"
				where    = "id <= ${count.index}"
				equal_to = count.index
				on_unmet = "fail"
			}`).Plan("-parallelism=100").OK()
		_, peak := relay.Open()
		assert.LessOrEqual(t, peak, 4)
	}, testdb.Postgres, testdb.MySQL)
}

func TestMemoryStaysBounded(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		cell := "repeat(repeat('x', 1000), 400000)"
		if db.Engine == testdb.SQLite {
			cell = "zeroblob(400000000)"
		}
		for _, tc := range []struct {
			arguments, outcome string
			megabytes          int
		}{
			{fmt.Sprintf("sql = %q\n include_rows = true", db.Series(1e10)), "more than 10000 rows", 100},
			{fmt.Sprintf("sql = \"select %s as v\"\n include_rows = true", cell), "too large", 500},
			{fmt.Sprintf("sql = %q\n equal_to = 0", db.Series(1e6)), "has 1000000 rows", 100},
		} {
			r, used := clitest.New(t, db).Config("data \"rowcount_check\" \"c\" {\n%s\n}", tc.arguments).Start("plan").Measure()
			r.Says(tc.outcome)
			if runtime.GOOS == "linux" && !clitest.Raced() {
				assert.Less(t, used.Megabytes, tc.megabytes, tc.outcome)
			}
		}
	}, testdb.Postgres, testdb.MySQL, testdb.SQLite)
}
