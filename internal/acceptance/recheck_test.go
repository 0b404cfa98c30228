package acceptance

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-rowcount/internal/clitest"
	"terraform-provider-rowcount/internal/testdb"
)

func TestOnChangeRunsAgainOnAnotherDatabase(t *testing.T) {
	testdb.Each(t, func(t *testing.T, rehearsal *testdb.DB) {
		live := rehearsal.NewDB(t)
		rehearsal.Fill("t", 1)
		live.Fill("t", 0)
		p := gated(t, rehearsal, `recheck = "on_change"`)
		p.Apply().OK()
		p.Set("ROWCOUNT_URL", live.URL())
		p.Plan("-refresh=false").Changes().Says("t has 0 rows")
		p.Apply(second).Fails("t has 0 rows")
		p.Apply(second).Fails("t has 0 rows")
		assert.Equal(t, release(1), p.Attribute(deployed))

		live.Fill("t", 1)
		p.Apply(second).OK()
		live.Fill("t", 0)
		p.Plan(second).OK()
	})
}

func TestAComparisonOnChangeRunsAgainOnAnotherTarget(t *testing.T) {
	source := inSQLite(t)
	rehearsal, live := source.NewDB(t), source.NewDB(t)
	source.Fill("t", 2)
	rehearsal.Fill("t", 2)
	live.Fill("t", 0)
	const config = `
		provider "rowcount" { databases = { new = { url = %q } } }
		resource "rowcount_comparison" "cutover" {
			target { database = "new" }
			all_tables = true
			recheck    = "on_change"
		}`
	p := clitest.New(t, source)
	p.Config(config, rehearsal.URL()).Apply().OK()
	p.Config(config, live.URL()).Apply().Fails("Comparison not met")
}

func TestEachWayOfCheckingAfterAMigrationStopsTheDeploy(t *testing.T) {
	t.Parallel()
	for _, table := range []string{"orders", "customers", "plans"} {
		t.Run(table, func(t *testing.T) {
			db := loadShop(t, inSQLite(t))
			p := example(t, db, "after-migration")
			p.Apply("-var=migrate=true").OK()
			deploy := p.Attribute("terraform_data.deploy.input")
			p.Plan("-var=migrate=true").Changes().Says("0 to add, 1 to change")
			p.Apply(fmt.Sprintf("-var=migrate=%s %s 'delete from %s'", clitest.Program(t, "sqlite3"), db.Name, table)).Fails(table + " has 0 rows")
			assert.Equal(t, deploy, p.Attribute("terraform_data.deploy.input"))
		})
	}
}

func TestEveryApplyRunsFromASavedPlan(t *testing.T) {
	db := inSQLite(t)
	db.Fill("t", 1)
	db.Fill("copy", 1)
	p := gated(t, db, `recheck = "every_apply"`)
	p.Write("comparison.tf", `resource "rowcount_comparison" "c" {
		recheck    = "every_apply"
		results_at = "plan"
		table {
			name         = "t"
			target_table = "copy"
		}
	}`)
	p.Apply().OK()
	p.Apply().OK().Says("2 changed")
	p.Plan(second, "-out=plan").Changes()
	db.Fill("t", 0)
	require.Equal(t, 1, p.Apply("plan").Says("Error: Assertion not met", "inconsistent final plan .* rowcount_comparison.c").Code)
	assert.Equal(t, release(1), p.Attribute(deployed))
}
