package acceptance

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-rowcount/internal/clitest"
	"terraform-provider-rowcount/internal/testdb"
)

// checkWithBlocks is a data source on a table t, with n blocks from a format that takes their number.
func checkWithBlocks(t *testing.T, db *testdb.DB, n int, format string) *clitest.Project {
	t.Helper()
	var blocks strings.Builder
	for i := range n {
		fmt.Fprintf(&blocks, format+"\n", i)
	}
	return clitest.New(t, db).Config("data \"rowcount_check\" \"c\" {\n table = \"t\"\n%s}", blocks.String())
}

func TestManyRulesThatWarnAreAllToldInFewWarnings(t *testing.T) {
	db := inSQLite(t)
	db.Fill("t", 1)
	r := checkWithBlocks(t, db, 100, "rule {\n name = \"r%d\"\n holds = \"id < 0\"\n on_unmet = \"warn\"\n}").Plan().OK()
	warnings := r.Diagnostics("Warning")
	assert.Len(t, warnings, 1+20+1, "the development override, twenty rules and the rest")
	r.Says("Rule not met: t: r19 ", "80 more rules not met: t .*r20.*r99")
}

func TestOnlyTheFirstOfManyErrorsAreShown(t *testing.T) {
	r := checkWithBlocks(t, inSQLite(t), 100, "rule { name = \"r%d\" }").Run("validate").Fails("Only the first 20 of its 100 errors are shown")
	assert.Len(t, r.Diagnostics("Error"), 20+1)
}

func TestALargeReportIsWholeHoweverThePlanEnds(t *testing.T) {
	db := inSQLite(t)
	db.Fill("t", 1)
	const config = `
		provider "rowcount" { report_dir = "reports" }
		data "rowcount_check" "many" {
			count = 1000
			name  = "one name"
			table = "t"
			where = "id > -${count.index}"
		}
		data "rowcount_check" "last" {
			table    = "t"
			at_least = length(data.rowcount_check.many) > 0 ? %d : 0
			on_unmet = "fail"
		}`
	p := clitest.New(t, db)
	p.Config(config, 1).Plan().OK()
	assert.Equal(t, []string{"1001/0/0"}, reports(t, p))
	p.Config(config, 2).Plan().Fails("t has 1 row")
	assert.Equal(t, []string{"1001/1/0"}, reports(t, p))
}
