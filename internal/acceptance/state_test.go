package acceptance

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnApplyWithNoChangesLeavesASavedPlanValid(t *testing.T) {
	db := inSQLite(t)
	db.Fill("t", 5)
	p := gated(t, db, "")
	p.Write("more.tf", `
		resource "rowcount_assertion" "drift" {
			table            = "t"
			max_drop_percent = 10
		}
		resource "rowcount_assertion" "once" {
			table   = "t"
			recheck = "on_change"
		}
		resource "rowcount_assertion" "guard" {
			table    = "t"
			when     = "destroy"
			equal_to = 0
		}`)
	p.Apply().OK()
	saved := p.Read("terraform.tfstate")
	p.Plan(second, "-out=plan").Changes()
	p.Apply().OK().Says("No changes")
	assert.Equal(t, saved, p.Read("terraform.tfstate"))
	p.Apply("plan").OK()
}
