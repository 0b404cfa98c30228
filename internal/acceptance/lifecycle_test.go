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

const assertionAddress = "rowcount_assertion.a"

// lifecycle runs terraform-plugin-testing's steps on the provider's binary, as users run it. Each step's
// configuration is the arguments of one assertion on the table t.
func lifecycle(t *testing.T, db *testdb.DB, steps ...resource.TestStep) {
	t.Helper()
	settings := filepath.Join(t.TempDir(), "cli.tfrc")
	require.NoError(t, os.WriteFile(settings, fmt.Appendf(nil, "provider_installation {\n filesystem_mirror { path = %q }\n}", clitest.Mirror(t)), 0o600))
	t.Setenv("TF_CLI_CONFIG_FILE", settings)
	t.Setenv("TF_ACC_TERRAFORM_PATH", clitest.Program(t, clitest.CLI()))
	for i := range steps {
		steps[i].Config = fmt.Sprintf(`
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
				table = "t"
				%s
			}`, clitest.Source, db.URL(), db.Password(), steps[i].Config)
	}
	resource.UnitTest(t, resource.TestCase{
		ExternalProviders: map[string]resource.ExternalProvider{"rowcount": {Source: clitest.Source}},
		Steps:             steps,
	})
}

func filled(db *testdb.DB, n int64) func() { return func() { db.Fill("t", n) } }

func plans(action plancheck.ResourceActionType, more ...plancheck.PlanCheck) resource.ConfigPlanChecks {
	return resource.ConfigPlanChecks{PreApply: append(more, plancheck.ExpectResourceAction(assertionAddress, action))}
}

func stores(name string, value knownvalue.Check) []statecheck.StateCheck {
	return []statecheck.StateCheck{statecheck.ExpectKnownValue(assertionAddress, tfjsonpath.New(name), value)}
}

func TestLifecycleOfAnAssertion(t *testing.T) {
	const config = "at_least = 2"
	countUnknown := plancheck.ExpectUnknownValue(assertionAddress, tfjsonpath.New("row_count"))
	for _, name := range testdb.Selected() {
		t.Run(name, func(t *testing.T) {
			db := testdb.Start(t, name).NewDB(t)
			lifecycle(t, db, []resource.TestStep{
				{
					PreConfig: filled(db, 2), Config: config,
					ConfigPlanChecks:  plans(plancheck.ResourceActionCreate, countUnknown),
					ConfigStateChecks: stores("row_count", knownvalue.Int64Exact(2)),
				},
				{
					PreConfig: filled(db, 5), Config: config,
					ConfigPlanChecks:  plans(plancheck.ResourceActionNoop),
					ConfigStateChecks: stores("row_count", knownvalue.Int64Exact(5)),
				},
				{
					PreConfig: filled(db, 1), Config: config,
					ConfigPlanChecks: plans(plancheck.ResourceActionUpdate, countUnknown),
					ExpectError:      regexp.MustCompile("t has 1 row; expected at least 2"),
				},
				{
					Config:            config + "\n on_unmet = \"warn\"",
					ConfigPlanChecks:  plans(plancheck.ResourceActionUpdate),
					ConfigStateChecks: stores("passed", knownvalue.Bool(false)),
				},
			}...)
		})
	}
}

func TestLifecycleOfRowsKnownAtPlan(t *testing.T) {
	db := testdb.Start(t, "sqlite").NewDB(t)
	twoRows := plancheck.ExpectKnownValue(assertionAddress, tfjsonpath.New("rows"), knownvalue.ListSizeExact(2))
	lifecycle(t, db, []resource.TestStep{
		{PreConfig: filled(db, 2), Config: "include_rows = true", ConfigPlanChecks: plans(plancheck.ResourceActionCreate, twoRows)},
		{
			PreConfig: filled(db, 0), Config: "include_rows = true",
			ConfigPlanChecks: plans(plancheck.ResourceActionUpdate, twoRows),
			ExpectError:      regexp.MustCompile("t has 0 rows"),
		},
	}...)
}

func TestLifecycleOfRecheck(t *testing.T) {
	db := testdb.Start(t, "sqlite").NewDB(t)
	const onChange, everyApply = `recheck = "on_change"`, `recheck = "every_apply"`
	lifecycle(t, db, []resource.TestStep{
		{PreConfig: filled(db, 1), Config: everyApply, ExpectNonEmptyPlan: true},
		{Config: everyApply, ExpectNonEmptyPlan: true, ConfigPlanChecks: plans(plancheck.ResourceActionUpdate)},
		{Config: onChange, ConfigPlanChecks: plans(plancheck.ResourceActionUpdate)},
		{
			PreConfig: filled(db, 0), Config: onChange,
			ConfigPlanChecks:  plans(plancheck.ResourceActionNoop),
			ConfigStateChecks: stores("row_count", knownvalue.Int64Exact(1)),
		},
	}...)
}

func TestLifecycleOfAGuard(t *testing.T) {
	db := testdb.Start(t, "sqlite").NewDB(t)
	const triggered = guardArguments + "triggers = { n = 2 }"
	lifecycle(t, db, []resource.TestStep{
		{PreConfig: filled(db, 1), Config: guardArguments, ConfigStateChecks: stores("guarded_database", knownvalue.StringExact(db.URL()))},
		{Config: triggered, ExpectError: regexp.MustCompile("Destroy guard not met")},
		{PreConfig: filled(db, 0), Config: triggered, ConfigPlanChecks: plans(plancheck.ResourceActionDestroyBeforeCreate)},
	}...)
}
