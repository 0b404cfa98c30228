package acceptance

import (
	"os/exec"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnUncheckedBoxIsNoOverride(t *testing.T) {
	db := inSQLite(t)
	db.Fill("t", 0)
	p := gated(t, db, "")
	p.Set("ROWCOUNT_OVERRIDE", "false").Apply().Fails("t has 0 rows")
	p.Write("provider.tf", `provider "rowcount" { override = false }`)
	p.Set("ROWCOUNT_OVERRIDE", "").Apply().Fails("t has 0 rows")
	assert.Empty(t, p.Attribute(deployed))
}

func TestOverrideOnlyLeavesOtherGatesArmed(t *testing.T) {
	db := inSQLite(t)
	db.Fill("t", 0)
	p := gated(t, db, `name = "late load"`).Set("ROWCOUNT_OVERRIDE", "INC-1")
	p.Set("ROWCOUNT_OVERRIDE_ONLY", "other").Apply().Fails("Assertion not met: late load")
	p.Set("ROWCOUNT_OVERRIDE_ONLY", "other, late load").Apply().OK().Says("INC-1")
	p.Write("provider.tf", `provider "rowcount" { override_only = [] }`)
	p.Apply().Fails("Assertion not met: late load")
	p.Write("provider.tf", `provider "rowcount" { override_only = ["late load"] }`)
	p.Set("ROWCOUNT_OVERRIDE_ONLY", "other").Apply().OK()
}

func TestAGuardGivesWayOnlyToWhatItsMessageShows(t *testing.T) {
	db := inSQLite(t)
	db.Fill("t", 2)
	p := gated(t, db, "when = \"destroy\"\n equal_to = 0\n name = \"drained, isn't it\"")
	p.Apply().OK()
	refused := p.Set("ROWCOUNT_OVERRIDE", "late load").Destroy().Fails("Destroy guard not met")
	settings := regexp.MustCompile(`ROWCOUNT_OVERRIDE=.*`).FindString(refused.Raw)
	shell := exec.Command("sh", "-c", settings+` "$0" destroy -auto-approve`, p.CLI)
	shell.Dir, shell.Env = p.Dir, p.Env
	out, err := shell.CombinedOutput()
	require.NoError(t, err, string(out))
	assert.Empty(t, p.Attribute("rowcount_assertion.a.table"))
}
