package acceptance

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-rowcount/internal/clitest"
	"terraform-provider-rowcount/internal/testdb"
)

const (
	guardArguments = "when = \"destroy\"\n equal_to = 0\n"
	databaseID     = "terraform_data.database.id"
)

// behindAGuard is a database resource that the provider's url comes from, by the given attribute.
func behindAGuard(t *testing.T, db *testdb.DB, attribute, arguments string) *clitest.Project {
	t.Helper()
	db.Fill("t", 2)
	p := gated(t, db, guardArguments+arguments).Set("TF_VAR_url", db.URL())
	p.Write("database.tf", fmt.Sprintf(`
		variable "url" {}
		resource "terraform_data" "database" {
			input            = var.url
			triggers_replace = [var.url, var.release]
		}
		provider "rowcount" { url = terraform_data.database.%s }`, attribute))
	p.Apply().OK()
	return p
}

func TestATaintedGuardIsCheckedAtPlan(t *testing.T) {
	t.Parallel()
	for attribute, message := range map[string]string{"output": "not known until the apply", "input": "t has 2 rows"} {
		t.Run(attribute, func(t *testing.T) {
			db := inSQLite(t)
			p := behindAGuard(t, db, attribute, "triggers = { id = terraform_data.database.id }")
			id := p.Attribute(databaseID)
			p.Run("taint", "rowcount_assertion.a").OK()
			p.Apply(second).Fails(message + ".*nothing is destroyed")
			p.Apply(second, "-refresh=false").Fails(message)
			assert.Equal(t, id, p.Attribute(databaseID))
			db.Fill("t", 0)
			p.Apply().OK().Says("1 added, 0 changed, 1 destroyed")
		})
	}
}

func TestANewGuardDoesNotSetOffItsNeighbours(t *testing.T) {
	db := inSQLite(t)
	db.Fill("t", 2)
	const config = `resource "rowcount_assertion" "guard" {
		count    = %d
		table    = "t"
		triggers = { n = count.index }
		%s
	}`
	p := clitest.New(t, db)
	p.Config(config, 10, guardArguments).Apply().OK()
	p.Config(config, 20, guardArguments).Apply().OK().Says("10 added, 0 changed, 0 destroyed")
}

func TestAGuardWithNoTriggersStopsItsDatabaseFromBeingReplaced(t *testing.T) {
	db := inSQLite(t)
	p := behindAGuard(t, db, "output", "")
	id := p.Attribute(databaseID)
	p.Apply(second).Fails("not known until the apply.*To retire the guard.*-replace.*ROWCOUNT_OVERRIDE_ONLY=t")
	assert.Equal(t, id, p.Attribute(databaseID))

	successor := db.NewDB(t)
	p.Set("TF_VAR_url", successor.URL()).Set("ROWCOUNT_OVERRIDE", "copied").Set("ROWCOUNT_OVERRIDE_ONLY", "t")
	p.Apply("-replace=rowcount_assertion.a").OK().Says("copied")
	p.Set("ROWCOUNT_OVERRIDE", "").Plan().OK()
	assert.Contains(t, p.Attribute("rowcount_assertion.a.guarded_database"), successor.Name)

	p.Set("TF_VAR_url", db.URL())
	regate(p, "").Apply().OK() // retired
}

func TestAnUnknownPasswordDoesNotMoveAGuard(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Fill("t", 1)
		p := gated(t, db, guardArguments)
		p.Write("password.tf", fmt.Sprintf(`
			resource "terraform_data" "password" {
				input            = %q
				triggers_replace = var.release
			}
			provider "rowcount" { password = terraform_data.password.output }
			resource "rowcount_assertion" "once" {
				table   = "t"
				recheck = "on_change"
			}`, db.Password()))
		p.Apply().OK()
		p.Apply(second).OK().Omits("Destroy guard|rowcount_assertion.once will")
	}, testdb.Postgres, testdb.MySQL)
}

func TestTheSearchPathIsPartOfAGuardsLocation(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Fill("t", 2)
		db.Exec("create schema empty", "create table empty.t (id integer)")
		p := gated(t, db, guardArguments)
		p.Apply().OK()
		p.Set("ROWCOUNT_URL", db.URL()+"?search_path=empty").Destroy().Fails("has moved.*search_path empty")
	}, testdb.Postgres)
}

func TestAGuardThatCannotRunFailsWhateverOnErrorSays(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Fill("t", 0)
		p := gated(t, db, guardArguments+`on_error = "continue"`)
		p.Apply().OK()
		p.Plan("-destroy", "-out=plan").Changes()
		db.Drop()
		p.Destroy().Fails("Destroy guard could not run")
		p.Apply("plan").Fails("Destroy guard could not run").Omits("nothing is destroyed")
	})
}
