package acceptance

import (
	"testing"

	"github.com/stretchr/testify/assert"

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
