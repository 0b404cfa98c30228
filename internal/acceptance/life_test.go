package acceptance

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-rowcount/internal/clitest"
	"terraform-provider-rowcount/internal/testdb"
)

func TestAnAssertionGatesTheApply(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Fill("t", 2)
		p := gated(t, db, "at_least = 3\n error_message = \"Seed it first.\"")
		p.Plan().Changes().Says("Warning: Assertion not met: t .* Seed it first. t has 2 rows; expected at least 3.")
		p.Apply().Fails("Assertion not met: t .* t has 2 rows")
		assert.Empty(t, p.Attribute(deployed))

		db.Fill("t", 3)
		p.Apply().OK().Omits("Assertion not met")
		assert.Equal(t, release(1), p.Attribute(deployed))

		db.Fill("t", 9)
		p.Apply().OK().Says("No changes")
		assert.Equal(t, "9", p.Attribute("rowcount_assertion.a.row_count"))

		db.Fill("t", 0)
		p.Plan("-refresh=false").Changes().Says("will be updated", "Warning: Assertion not met")
		for _, flag := range []string{"-refresh=false", "-refresh=true", "-refresh=false"} {
			p.Apply(second, flag).Fails("t has 0 rows")
			assert.Equal(t, release(1), p.Attribute(deployed))
			assert.Equal(t, "false", p.Attribute("rowcount_assertion.a.passed"))
		}

		db.Fill("t", 4)
		p.Apply(second, "-refresh=false").OK()
		assert.Equal(t, release(2), p.Attribute(deployed))
		assert.Equal(t, "true", p.Attribute("rowcount_assertion.a.passed"))

		db.Drop()
		p.Plan(second).Changes().Says("Warning: Assertion could not run: t")
		p.Destroy().OK()
	})
}

func TestDataThatChangesBetweenPlanAndApply(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		p := gated(t, db, "at_least = 3\n triggers = { release = var.release }")
		p.Write("out.tf", `resource "terraform_data" "copy" { input = rowcount_assertion.a.passed }`)
		across := func(atPlan, atApply int64, args ...string) clitest.Run {
			db.Fill("t", atPlan)
			p.Plan(append(args, "-out=plan")...).Changes()
			db.Fill("t", atApply)
			return p.Apply("plan")
		}
		across(3, 0).Fails("t has 0 rows")
		assert.Empty(t, p.Attribute(deployed))
		across(3, 7).OK()
		assert.Equal(t, "7", p.Attribute("rowcount_assertion.a.row_count"))

		across(0, 5).OK() // the update must not be dropped, or dependents get the failure in state
		assert.Equal(t, `{"value":true,"type":"bool"}`, p.Attribute("terraform_data.copy.input"))

		across(5, 0, second).Fails("t has 0 rows")
		assert.Equal(t, release(1), p.Attribute(deployed))
		db.Fill("t", 5)
		p.Plan(second).Changes().Says("rowcount_assertion.a will be updated")
	})
}

const perRow = `
	resource "rowcount_assertion" "a" {
		sql          = "select id from t order by id"
		include_rows = true
		%s
	}
	resource "terraform_data" "row" {
		for_each = { for row in rowcount_assertion.a.rows : row.id => row }
		input    = each.key
	}`

func TestForEachRunsOverRowsAndAnEmptiedTableDeletesNothing(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Fill("t", 2)
		p := clitest.New(t, db).Config(perRow, "at_least = 1")
		p.Plan("-out=plan").Changes().Says(`terraform_data.row\["2"\] will be created`)
		db.Fill("t", 3)
		assert.Contains(t, p.Apply("plan").Text(), "inconsistent final plan")
		p.Apply().OK().Says("4 added")

		db.Fill("t", 0)
		for _, limit := range []string{"at_least = 1", "at_least = 1", "at_least = 2"} {
			p.Config(perRow, limit).Apply().Fails("has 0 rows").Says("0 to destroy")
		}
		db.Exec("drop table t")
		p.Apply().Fails("could not run").Says("0 to destroy")

		db.Fill("t", 2)
		p.Apply().OK().Says("1 destroyed")
		db.Fill("t", 0)
		p.Config(perRow, "at_least = 2\n on_unmet = \"warn\"").Apply().OK().Says("2 destroyed")
		p.Plan().OK().Says("Warning: Assertion not met")
	})
}

func TestRowsOfAFailureAreNeverTakenForGoodOnes(t *testing.T) {
	db := inSQLite(t)
	db.Fill("t", 2)
	p := clitest.New(t, db).Config(perRow, "at_least = 1")
	p.Apply().OK()
	db.Fill("t", 0)
	p.Apply("-refresh-only").OK()
	p.Plan().Changes().Says("0 to destroy")
	p.Set("ROWCOUNT_OVERRIDE", "incident 7").Apply().OK().Says("0 destroyed", "incident 7")
	assert.Equal(t, "false", p.Attribute("rowcount_assertion.a.passed"))
}

func TestResultsAtApplyAndPlan(t *testing.T) {
	db := inSQLite(t)
	db.Fill("t", 2)
	p := gated(t, db, "include_rows = true\n results_at = \"APPLY\"")
	p.Plan("-out=plan").Changes().Says(`rows = \(known after apply\)`)
	db.Fill("t", 3)
	p.Apply("plan").OK()
	regate(p, `results_at = "plan"`).Plan().Changes().Omits(`row_count = [^+~-]*known after apply`)
	p.Apply().OK()
}

func TestADatabaseThatIsKnownOnlyAtApply(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		other := db.NewDB(t)
		db.Fill("t", 2)
		other.Fill("t", 5)
		p := gated(t, db, "").Set("TF_VAR_url", db.URL())
		p.Write("db.tf", `
			variable "url" {}
			resource "terraform_data" "db" { input = var.url }
			provider "rowcount" { url = terraform_data.db.output }`)
		p.Plan().Changes().Omits("Assertion")
		p.Apply().OK()
		assert.Equal(t, "2", p.Attribute("rowcount_assertion.a.row_count"))
		p.Set("TF_VAR_url", other.URL()).Apply().OK()
		assert.Equal(t, "5", p.Attribute("rowcount_assertion.a.row_count"))

		db.Fill("t", 0)
		p.Set("TF_VAR_url", db.URL()).Apply(second).Fails("t has 0 rows")
		assert.Equal(t, release(1), p.Attribute(deployed))
		p.Destroy().OK()
	})
}

func TestKindsThatCannotWaitForTheirDatabaseSayWhatToDo(t *testing.T) {
	db := inSQLite(t)
	db.Fill("t", 2)
	p := clitest.New(t, db)
	p.Write("db.tf", fmt.Sprintf(`
		resource "terraform_data" "db" { input = { url = %q } }
		provider "rowcount" { databases = { late = terraform_data.db.output } }`, db.URL()))
	const config = "%s \"rowcount_check\" \"c\" {\n table = \"t\"\n on_error = \"continue\"\n %s\n}"
	p.Config(config, "data", "").Plan().Changes() // the default database is usable all the same
	p.Config(config, "data", `database = "late"`).Plan().Fails("not known until the apply.*depends_on")
	p.Config(config, "ephemeral", `database = "late"`).Plan().Fails("not known until the apply.*variables")
	p.Config(config, "ephemeral", "database = \"late\"\n variables = { id = terraform_data.db.id }").Plan().Changes()
	p.Config(config, "data", "database = \"late\"\n depends_on = [terraform_data.db]").Apply().OK()
	assert.Equal(t, "2", p.Attribute("rowcount_check.c.row_count"))
}

func TestArgumentsThatAreKnownOnlyAtApply(t *testing.T) {
	db := inSQLite(t)
	db.Fill("t", 3)
	p := gated(t, db, "where = \"id in (:ids)\"\n variables = { ids = [1, terraform_data.n.output] }\n equal_to = terraform_data.n.output")
	p.Write("n.tf", `resource "terraform_data" "n" { input = 2 }`)
	p.Apply().OK().Omits("Assertion not met")
	p.Plan().OK()
}

func TestDestroySucceedsWithTheKeyGone(t *testing.T) {
	db := inSQLite(t)
	db.Fill("t", 1)
	p := gated(t, nil, `database = "shop"`)
	p.Write("db.tf", fmt.Sprintf(`provider "rowcount" { databases = { shop = { url = %q } } }`, db.URL()))
	p.Apply().OK()
	p.Write("db.tf", `provider "rowcount" { databases = { other = { url = "sqlite:other.db" } } }`)
	p.Apply().Fails(`database "shop" is not a key of the provider's databases \(other\)`)
	p.Destroy().OK()
}

func TestWarnAndContinueAreSettled(t *testing.T) {
	db := inSQLite(t)
	p := gated(t, db, `on_error = "Continue"`)
	p.Apply().OK().Omits("Assertion")
	assert.Equal(t, "false null", p.Attribute("rowcount_assertion.a.passed")+" "+p.Attribute("rowcount_assertion.a.row_count"))
	assert.Contains(t, p.Attribute("rowcount_assertion.a.error"), "does not exist")
	p.Plan().OK()

	db.Fill("t", 0)
	regate(p, `on_unmet = "warn"`).Apply(second).OK().Says("Warning: Assertion not met")
	assert.Equal(t, release(2), p.Attribute(deployed))
	p.Plan(second).OK()
	p.Plan(second, "-refresh=false").OK()
}

func TestRecheckOnChange(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Fill("t", 1)
		p := gated(t, db, "recheck = \"on_change\"\n triggers = { release = var.release }")
		p.Apply().OK()
		db.Fill("t", 0)
		p.Plan().OK().Omits("Assertion")
		p.Apply(second).Fails("t has 0 rows")
		p.Apply(second).Fails("t has 0 rows")
	})
}

func TestAnUnchangedAssertionRunsOnceInAPlan(t *testing.T) {
	t.Parallel()
	db := testdb.Start(t, "postgres").NewDB(t)
	db.Fill("t", 1)
	relay := testdb.NewRelay(t, db.Address, 0)
	p := gated(t, db, "").Set("ROWCOUNT_URL", db.Via(relay.Address)+"?sslmode=disable")
	p.Apply().OK()
	roundTrips := func(args ...string) int64 {
		before := relay.RoundTrips.Load()
		p.Plan(args...).OK()
		return relay.RoundTrips.Load() - before
	}
	once := roundTrips("-refresh=false")
	assert.Positive(t, once)
	assert.Equal(t, once, roundTrips())
}

func TestTheSameCheckBeforeAndAfterAMigration(t *testing.T) {
	db := inSQLite(t)
	db.Fill("t", 1)
	p := clitest.New(t, db).Config(`
		resource "rowcount_assertion" "before" { table = "t" }
		resource "terraform_data" "migration" {
			depends_on = [rowcount_assertion.before]
			provisioner "local-exec" { command = "%s %s 'insert into t values (2)'" }
		}
		resource "rowcount_assertion" "after" {
			depends_on = [terraform_data.migration]
			table      = "t"
		}`, clitest.Program(t, "sqlite3"), db.Name)
	p.Apply().OK()
	assert.Equal(t, "1 2", p.Attribute("rowcount_assertion.before.row_count")+" "+p.Attribute("rowcount_assertion.after.row_count"))
}
