package acceptance

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-rowcount/internal/clitest"
	"terraform-provider-rowcount/internal/testdb"
)

// inModules has an instance of a module for each of var.tables, with an assertion on that table and a resource behind it.
func inModules(t *testing.T, db *testdb.DB, arguments string) *clitest.Project {
	t.Helper()
	p := clitest.New(t, db).Config(`
		variable "tables" {
			type    = set(string)
			default = ["a", "b"]
		}
		variable "release" { default = "1" }
		module "m" {
			source   = "./m"
			for_each = var.tables
			table    = each.key
			release  = var.release
		}`)
	p.Write("m/versions.tf", p.Read("versions.tf"))
	p.Write("m/main.tf", fmt.Sprintf(`
		variable "table" {}
		variable "release" {}
		resource "rowcount_assertion" "a" {
			table = var.table
			%s
		}
		resource "terraform_data" "app" {
			depends_on = [rowcount_assertion.a]
			input      = var.release
		}`, arguments))
	p.Run("get").OK()
	p.Apply().OK()
	return p
}

func TestAGuardGoesWithItsModuleOnlyIfItIsMet(t *testing.T) {
	db := inSQLite(t)
	db.Fill("a", 0)
	db.Fill("b", 0)
	p := inModules(t, db, guardArguments+"lifecycle { create_before_destroy = true }")
	const onlyA, guardOfB = `-var=tables=["a"]`, `module.m["b"].rowcount_assertion.a`
	p.Plan(onlyA, "-out=plan").Changes()
	db.Fill("b", 1)
	p.Apply("plan").Fails("b has 1 row")
	p.Plan(onlyA, "-refresh=false").Fails("b has 1 row")
	p.Plan("-replace=" + guardOfB).Fails("b has 1 row")
	p.Set("ROWCOUNT_OVERRIDE", "late load").Set("ROWCOUNT_OVERRIDE_ONLY", "a").Plan(onlyA).Fails("b has 1 row")
	p.Run("taint", guardOfB).OK()
	p.Plan().Fails("b has 1 row")
	p.Plan(onlyA).Fails("b has 1 row")
}

func TestEachInstanceKeepsItsOwnBaseline(t *testing.T) {
	db := inSQLite(t)
	db.Fill("a", 100)
	db.Fill("b", 1000)
	p := inModules(t, db, "max_drop_percent = 10\n recheck = \"every_apply\"")
	db.Fill("b", 905)
	p.Plan(second, "-out=plan").Changes()
	db.Fill("b", 820)
	p.Apply("plan").Fails("b has 820 rows.*baseline of 1000")
	p.Apply(second, "-refresh=false").Fails("b has 820 rows.*baseline of 1000")
	assert.Equal(t, release(1), strings.Fields(p.Attribute(deployed))[1], "what is behind b")
}

func TestAnOverrideOfThePlanDoesNotReachItsApply(t *testing.T) {
	db := inSQLite(t)
	db.Fill("a", 1)
	db.Fill("b", 1)
	p := inModules(t, db, "")
	db.Fill("b", 0)
	p.Set("ROWCOUNT_OVERRIDE", "late load").Plan(second, "-out=plan").Changes()
	p.Set("ROWCOUNT_OVERRIDE", "False").Apply("plan").Fails("b has 0 rows")
	p.Set("ROWCOUNT_OVERRIDE", "late load").Apply(second).OK()
	p.Set("ROWCOUNT_OVERRIDE", "").Apply("-var=release=3", "-refresh=false").Fails("b has 0 rows")
}
