package acceptance

import (
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-rowcount/internal/clitest"
	"terraform-provider-rowcount/internal/testdb"
)

func TestTheEphemeralKindRunsAgainUnderASavedPlan(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Fill("t", 1)
		p := clitest.New(t, db).Config(`
			ephemeral "rowcount_check" "c" {
				sql          = "select id * 987654 as n from t"
				include_rows = true
				at_least     = 1
				on_unmet     = "fail"
			}
			resource "terraform_data" "app" {
				depends_on = [ephemeral.rowcount_check.c]
				input      = "1"
			}`)
		p.Plan("-out=plan").Changes()
		db.Fill("t", 0)
		p.Apply("plan").Fails("Check not met")
		assert.Empty(t, p.Attribute(deployed))
		db.Fill("t", 1)
		p.Apply().OK()
		assert.NotContains(t, p.Read("terraform.tfstate"), "987654")
	})
}

func TestTheActionReportsEachPoll(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		p := example(t, db, "actions/rowcount_assertion")
		p.CLI = clitest.Program(t, "terraform-latest")
		db.Fill("outbox", 1)
		apply := p.Start("apply", "-auto-approve")
		apply.Await("poll 1: outbox has 1 row")
		db.Fill("outbox", 0)
		apply.Wait().OK().Says(`poll 3: `, "outbox has 0 rows", "1 added")

		p.Write("action.tf", strings.NewReplacer("equal_to = 0", "equal_to = 1", `consecutive = 2`, "max_attempts = 1", "1.0.0", "2").Replace(p.Read("action.tf")))
		p.Apply().Fails("Assertion not met: outbox")
		assert.Contains(t, p.Attribute("terraform_data.release.input"), "1.0.0")
	})
}

func TestAGuardWhoseURLComesFromTheDatabase(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		successor := db.NewDB(t)
		successor.Fill("outbox", 0)
		p := example(t, db, "destroy-guard").Set("TF_VAR_url", db.URL())
		p.Apply().OK() // the table need not exist yet
		id := p.Attribute("terraform_data.database.id")
		assert.NotContains(t, p.Attribute("rowcount_assertion.outbox_drained.guarded_database"), "owner")

		db.Fill("outbox", 2)
		p.Plan().OK()
		p.Destroy().Fails("Destroy guard not met: outbox .* outbox has 2 rows")
		p.Apply("-var=url=" + successor.URL()).Fails("not known until the apply")
		p.Apply("-replace=terraform_data.database").Fails("Destroy guard")

		db.Fill("outbox", 0)
		p.Plan("-destroy", "-out=plan").Changes()
		db.Fill("outbox", 1)
		p.Apply("plan").Fails("outbox has 1 row")
		assert.Equal(t, id, p.Attribute("terraform_data.database.id"))

		db.Fill("outbox", 0)
		p.Destroy().OK().Says("2 destroyed")
	})
}

func TestAGuardWhoseLiteralURLChanges(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		successor := db.NewDB(t)
		db.Fill("t", 2)
		successor.Fill("t", 0)
		const config = `
			variable "release" { default = "1" }
			resource "terraform_data" "database" { triggers_replace = var.release }
			resource "rowcount_assertion" "guard" {
				when     = "destroy"
				table    = "t"
				equal_to = 0
				on_error = "continue"
				%s
			}`
		p := clitest.New(t, db).Config(config, "triggers = { id = terraform_data.database.id }")
		p.Apply().OK()
		id := p.Attribute("terraform_data.database.id")
		p.Apply(second).Fails("t has 2 rows")

		p.Set("ROWCOUNT_URL", successor.URL())
		p.Apply().Fails("its connection has moved")
		p.Apply(second).Fails("its connection has moved")
		p.Destroy().Fails("its connection has moved")

		p.Config(config, "triggers = { id = terraform_data.database.id }\n name = \"edited\"").Apply().Fails("its connection has moved")
		p.Destroy().Fails("its connection has moved")
		assert.Equal(t, id, p.Attribute("terraform_data.database.id"))

		p.Set("ROWCOUNT_OVERRIDE", "data was copied").Set("ROWCOUNT_OVERRIDE_ONLY", "t").Apply(second).OK().Says("data was copied")
		p.Set("ROWCOUNT_OVERRIDE", "").Destroy(second).OK()
	})
}

func TestAGuardThatIsReplacedOrRemovedFailsThePlan(t *testing.T) {
	db := inSQLite(t)
	db.Fill("t", 2)
	p := gated(t, db, "when = \"destroy\"\n equal_to = 0")
	p.Apply().OK()
	p.Plan("-replace=rowcount_assertion.a").Fails("Destroy guard not met")
	p.Config("").Plan().Fails("Destroy guard not met")
	regate(p, "").Apply().OK().Says("1 changed") // no longer a guard
	p.Destroy().OK()
}

func TestBaseline(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		p := example(t, db, "baseline")
		at := func(n int64, args ...string) clitest.Run {
			db.Fill("orders", n)
			return p.Apply(args...)
		}
		const baseline = "rowcount_assertion.orders_steady.baseline_count"
		at(100).OK()
		at(90).OK()
		at(80).Fails(`at least 81 \(10% below the baseline of 90\)`)
		at(80).Fails("baseline of 90")
		at(271).Fails(`at most 270 \(200% above`)
		assert.Equal(t, "90", p.Attribute(baseline))

		p.Set("ROWCOUNT_OVERRIDE", "purge")
		at(10).OK().Says("purge")
		at(95).OK()
		assert.Equal(t, "90", p.Attribute(baseline))
		p.Set("ROWCOUNT_OVERRIDE", "")
		at(10).Fails("baseline of 90")
		at(10, "-replace=rowcount_assertion.orders_steady").OK()
		assert.Equal(t, "10", p.Attribute(baseline))
	})
}

func TestAnyGrowthFromABaselineOfZeroIsTooMuch(t *testing.T) {
	db := inSQLite(t)
	db.Fill("t", 0)
	p := gated(t, db, "max_growth_percent = 1000")
	p.Apply().OK()
	db.Fill("t", 1)
	p.Apply().Fails("at most 0 .*baseline of 0")
}

func TestOverrideTurnsEveryFailureIntoAWarning(t *testing.T) {
	db := inSQLite(t)
	db.Fill("t", 0)
	p := gated(t, db, "wait {}")
	p.Write("more.tf", `
		variable "reason" { default = null }
		provider "rowcount" { override = var.reason }
		data "rowcount_check" "d" { table = "missing" }
		ephemeral "rowcount_check" "e" {
			table    = "t"
			name     = "e"
			on_unmet = "fail"
		}
		resource "rowcount_comparison" "c" {
			table {
				name         = "t"
				target_table = "missing"
			}
		}`)
	p.Apply("-var=reason=INC-42").OK().
		Says("Warning: Check could not run: missing", "Warning: Check not met: e", "Warning: Comparison not met", `Warning: Assertion not met: t .* overridden: "INC-42"`)
	assert.Equal(t, release(1), p.Attribute(deployed))
	assert.Equal(t, "false", p.Attribute("rowcount_assertion.a.passed"))

	p.Write("more.tf", "")
	regate(p, "wait { max_attempts = 1 }").Apply().Fails("t has 0 rows")
}

type junit struct {
	Suite struct {
		Tests    int `xml:"tests,attr"`
		Failures int `xml:"failures,attr"`
		Errors   int `xml:"errors,attr"`
		Cases    []struct {
			Name string `xml:"name,attr"`
		} `xml:"testcase"`
	} `xml:"testsuite"`
}

// reports gives "tests/failures/errors" of each report, and removes them.
func reports(t *testing.T, p *clitest.Project) (totals []string) {
	t.Helper()
	files, _ := filepath.Glob(p.Path("reports/*"))
	for _, file := range files {
		content, err := os.ReadFile(file)
		require.NoError(t, err)
		var report junit
		require.NoError(t, xml.Unmarshal(content, &report))
		require.Len(t, report.Suite.Cases, report.Suite.Tests)
		totals = append(totals, fmt.Sprintf("%d/%d/%d", report.Suite.Tests, report.Suite.Failures, report.Suite.Errors))
		require.NoError(t, os.Remove(file))
	}
	return totals
}

func TestAReportOf150ChecksIsWholeWhenSomeFail(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Fill("t", 140)
		p := example(t, db, "yaml-checks")
		var yaml strings.Builder
		for i := 1; i < 150; i++ {
			fmt.Fprintf(&yaml, "id %d <&>:\n  table: t\n  where: id = %[1]d\n  equal_to: 1\n  severity: %s\n", i, []string{"error", "warning", "info"}[i%3])
		}
		p.Write("checks.yaml", yaml.String()+"broken:\n  table: nowhere\n")
		p.Run("get").OK()
		r := p.Plan().Fails("Check not met: id 141 <&>").Says("Error: Check could not run: broken").Omits("id 143 <&> has")
		for _, i := range []int{142, 145, 148} {
			r.Says(fmt.Sprintf("Warning: Check not met: id %d", i))
		}
		assert.Equal(t, []string{"150/6/1"}, reports(t, p))

		p.Write("checks.yaml", "typo:\n  table: t\n  at_lest: 500\n")
		p.Plan().Fails("not one of")
	})
}

func TestAnAssertionIsOneCaseInEachReport(t *testing.T) {
	db := inSQLite(t)
	db.Fill("t", 0)
	p := gated(t, db, "")
	p.Write("report.tf", `provider "rowcount" { report_dir = "reports" }`)
	p.Apply().Fails("t has 0 rows")
	assert.Equal(t, []string{"1/1/0", "1/1/0"}, reports(t, p), "one for the plan and one for the apply")
}
