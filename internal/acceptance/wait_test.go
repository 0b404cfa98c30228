package acceptance

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-rowcount/internal/clitest"
	"terraform-provider-rowcount/internal/testdb"
)

const patience, tick = 30 * time.Second, 50 * time.Millisecond

func TestAWaitSeesADatabaseATableAndARowArrive(t *testing.T) {
	testdb.Each(t, func(t *testing.T, made *testdb.DB) {
		db := made.Unmade(t)
		p := gated(t, db, "include_rows = true\n wait { interval = \"100ms\" }").Set("TF_LOG_PROVIDER", "info")
		p.Plan().Changes().Says("The apply will wait").Omits("poll 1")
		apply := p.Start("apply", "-auto-approve")
		apply.Await("poll 1: t could not be checked")
		db.Create()
		apply.Await("checked: table")
		db.Exec("create table t (id integer)")
		apply.Await("t has 0 rows")
		db.Exec("insert into t values (7)")
		apply.Wait().OK()
		assert.Regexp(t, `^\[\{"attempt":1,"passed":false,"row_count":null\},.*"row_count":0\},\{"attempt":\d+,"passed":true,"row_count":1\}\]$`, p.Attribute("rowcount_assertion.a.polls"))
		assert.Contains(t, p.Attribute("rowcount_assertion.a.rows"), `[{"id":7}]`)
		p.Plan().OK()
	})
}

func TestHowAWaitEnds(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Fill("t", 1)
		p := clitest.New(t, db)
		waiting := func(arguments, wait string) clitest.Run {
			return p.Config("data \"rowcount_check\" \"c\" {\n %s\n wait {\n interval = \"10ms\"\n %s\n}\n}", arguments, wait).Apply()
		}
		waiting("table = \"t\"\n at_least = 2", "max_attempts = 3").OK().Says("Warning: Check not met.*gave up after 3 polls")
		waiting(`table = "missing"`, "max_attempts = 2").Fails("does not exist.*gave up after 2 polls")
		waiting(`sql = "select nosuch(id) from t"`, "").Fails("nosuch").Omits("gave up")
		waiting(`table = "t"`, "max_attempts = 3\n then = \"continue\"").OK()
		assert.Contains(t, p.Attribute("rowcount_check.c.polls"), `{"attempt":3,"passed":true,"row_count":1}]`)
	})
}

func TestNoConnectionIsHeldBetweenPollsAndCtrlCEndsTheWait(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Fill("t", 0)
		relay := testdb.NewRelay(t, db.Address, 0)
		p := gated(t, db, "on_unmet = \"warn\"\n on_error = \"continue\"\n wait { interval = \"1h\" }").
			Set("TF_LOG_PROVIDER", "info").Set("ROWCOUNT_URL", db.Via(relay.Address))
		apply := p.Start("apply", "-auto-approve")
		apply.Await("poll 1: t has 0 rows")
		assert.Eventually(t, func() bool { now, _ := relay.Open(); return now == 0 }, time.Second, tick) // sooner than idle ones are closed
		apply.Interrupt()
		apply.Wait().Fails("Assertion interrupted")
		assert.Empty(t, p.Attribute("rowcount_assertion.a.passed"))
	})
}

func TestCtrlCEndsTheQueryOnTheServer(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		marker := testdb.Unique("marker")
		p := clitest.New(t, db).Config("data \"rowcount_check\" \"c\" {\n sql = %q\n value_column = %q\n}", db.Endless(marker), marker)
		plan := p.Start("plan")
		require.Eventually(t, func() bool { return db.Running(marker) == 1 }, patience, tick)
		if db.Engine == testdb.Postgres {
			name := fmt.Sprintf("select count(*) from pg_stat_activity where datname = current_database() and application_name = 'terraform-provider-rowcount/%s'", clitest.Version)
			assert.Positive(t, db.Int(name))
		}
		plan.Interrupt()
		plan.Wait().Exits(1)
		assert.Eventually(t, func() bool { return db.Running(marker) == 0 }, patience, tick)
	}, testdb.Postgres, testdb.MySQL, testdb.Trino)
}

func TestAWaitThatWasUnmetFailsWhenTheDatabaseThenGoesAway(t *testing.T) {
	db := inSQLite(t)
	db.Fill("t", 0)
	p := gated(t, db, "on_error = \"warn\"\n wait { interval = \"20ms\" }").Set("TF_LOG_PROVIDER", "info")
	apply := p.Start("apply", "-auto-approve")
	apply.Await("poll 1: t has 0 rows")
	require.NoError(t, os.WriteFile(db.Name, bytes.Repeat([]byte("not a database"), 100), 0o600))
	apply.Wait().Fails("Assertion not met: t .*then it could not be checked")
	assert.Empty(t, p.Attribute(deployed))
}

func TestOneGoodRefreshDoesNotStandInForConsecutivePolls(t *testing.T) {
	db := inSQLite(t)
	db.Fill("t", 1)
	p := gated(t, db, "wait {\n interval = \"10ms\"\n consecutive = 3\n max_attempts = 3\n}")
	p.Apply().OK()
	db.Fill("t", 0)
	p.Apply().Fails("gave up after 3 polls")
	db.Fill("t", 1)
	p.Apply("-refresh-only").OK()
	assert.Equal(t, "false", p.Attribute("rowcount_assertion.a.passed"))
	p.Apply().OK().Says("1 changed")
	assert.Equal(t, 3, strings.Count(p.Attribute("rowcount_assertion.a.polls"), `"passed":true`))
	p.Plan().OK()
}

func TestAPlanWithNoRefreshDoesNotLoseItsConsecutivePolls(t *testing.T) {
	db := inSQLite(t)
	db.Fill("t", 1)
	p := gated(t, db, "wait {\n interval = \"10ms\"\n consecutive = 3\n}")
	p.Apply().OK()
	db.Fill("t", 0)
	p.Plan(second, "-refresh=false", "-out=plan").Changes()
	db.Fill("t", 2)
	p.Apply("plan").OK()
	assert.Equal(t, 3, strings.Count(p.Attribute("rowcount_assertion.a.polls"), `"row_count":2`))
	p.Plan(second).OK()
}

func TestASignalEndsTheQueryOfAnApplyThatIsStillPlanning(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
			marker := testdb.Unique("marker")
			p := clitest.New(t, db).Config("resource \"rowcount_assertion\" \"a\" {\n sql = %q\n value_column = %q\n}", db.Endless(marker), marker)
			apply := p.Start("apply", "-auto-approve")
			require.Eventually(t, func() bool { return db.Running(marker) == 1 }, patience, tick)
			apply.Signal(signal)
			require.Eventually(t, func() bool { return db.Running(marker) == 0 }, patience, tick, signal.String())
			assert.Equal(t, 1, apply.Wait().Code)
		}
	}, testdb.Postgres, testdb.MySQL, testdb.Trino)
}
