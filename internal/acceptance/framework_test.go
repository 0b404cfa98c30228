package acceptance

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/knownvalue"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/statecheck"
	"github.com/hashicorp/terraform-plugin-testing/tfjsonpath"
	"github.com/stretchr/testify/require"

	"terraform-provider-rowcount/internal/clitest"
	"terraform-provider-rowcount/internal/testdb"
)

func TestLifeThroughTheFramework(t *testing.T) {
	settings := filepath.Join(t.TempDir(), "cli.tfrc")
	require.NoError(t, os.WriteFile(settings, fmt.Appendf(nil, "provider_installation {\n filesystem_mirror { path = %q }\n}", clitest.Mirror(t)), 0o600))
	t.Setenv("TF_CLI_CONFIG_FILE", settings)
	t.Setenv("TF_ACC_TERRAFORM_PATH", clitest.Program(t, clitest.CLI()))
	for _, name := range testdb.Selected() {
		t.Run(name, func(t *testing.T) { lifeThroughTheFramework(t, testdb.Start(t, name).NewDB(t)) })
	}
}

func lifeThroughTheFramework(t *testing.T, db *testdb.DB) {
	const assertion = "rowcount_assertion.a"
	config := fmt.Sprintf(`
		terraform {
			required_providers {
				rowcount = { source = %q }
			}
		}
		provider "rowcount" {
			url      = %q
			password = %q
		}
		resource "rowcount_assertion" "a" {
			table    = "t"
			at_least = 2
		}
		data "rowcount_check" "c" {
			sql          = "select 1 as one"
			include_rows = true
		}
		output "csv" { value = provider::rowcount::to_csv(data.rowcount_check.c.rows, ["one"]) }`, clitest.Source, db.URL(), db.Password())
	fill := func(n int64) func() { return func() { db.Fill("t", n) } }
	counted := func(n int64) []statecheck.StateCheck {
		return []statecheck.StateCheck{
			statecheck.ExpectKnownValue(assertion, tfjsonpath.New("row_count"), knownvalue.Int64Exact(n)),
			statecheck.ExpectKnownOutputValue("csv", knownvalue.StringExact("one\r\n1\r\n")),
		}
	}
	plans := func(checks ...plancheck.PlanCheck) resource.ConfigPlanChecks {
		return resource.ConfigPlanChecks{PreApply: checks}
	}
	resource.UnitTest(t, resource.TestCase{
		ExternalProviders: map[string]resource.ExternalProvider{"rowcount": {Source: clitest.Source}},
		Steps: []resource.TestStep{
			{PreConfig: fill(2), Config: config, ConfigStateChecks: counted(2),
				ConfigPlanChecks: plans(plancheck.ExpectUnknownValue(assertion, tfjsonpath.New("row_count")))},
			{PreConfig: fill(5), Config: config, ConfigStateChecks: counted(5), ConfigPlanChecks: plans(plancheck.ExpectEmptyPlan())},
			{PreConfig: fill(1), Config: config, ExpectError: regexp.MustCompile("t has 1 row; expected at least 2"),
				ConfigPlanChecks: plans(plancheck.ExpectResourceAction(assertion, plancheck.ResourceActionUpdate))},
		},
	})
}
