package acceptance

import (
	"os"
	"strings"
	"testing"

	"terraform-provider-rowcount/internal/clitest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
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

func TestAReleasedStateLearnsWhereItsDatabasesAre(t *testing.T) {
	db := loadShop(t, inSQLite(t))
	p := clitest.New(t, nil)
	require.NoError(t, os.Symlink(db.Name, p.Path("shop.db")))
	require.NoError(t, os.Symlink(db.Name, p.Path("other.db")))
	config := read(t, "testdata/state/life-v0/main.tf")
	p.Write("main.tf", config)
	p.Write("terraform.tfstate", read(t, "testdata/state/life-v0/state.json"))
	p.Apply().OK().Says("No changes")

	p.Write("main.tf", strings.Replace(config, "search_path=sales", "search_path=other", 1))
	p.Plan().Fails("its connection has moved")
	p.Write("main.tf", strings.Replace(config, "sqlite:shop.db", "sqlite:other.db", 1))
	p.Plan("-target=rowcount_assertion.on_change").Changes().Says("outbox has 0 rows")
}

func TestAResourceWithTenThousandGroupsPlans(t *testing.T) {
	db := inSQLite(t)
	db.Fill("t", 10_000)
	p := gated(t, db, "group_by = [\"id\"]\n at_most = 1")
	p.Apply().OK()
	p.Plan().OK()
}

func TestAResourceRefusesMoreRowsThanTerraformCanPlan(t *testing.T) {
	db := inSQLite(t)
	db.Fill("t", 2001)
	p := gated(t, db, "include_rows = true")
	p.Apply().Fails("more than 2000 rows.*data source")
	regate(p, "include_rows = true\n max_rows = 2001").Apply().OK()
	p.Config("data \"rowcount_check\" \"c\" {\n table = \"t\"\n include_rows = true\n}").Apply("-refresh=false").OK()
	assert.Equal(t, "2001", p.Attribute("rowcount_check.c.row_count"))
}
