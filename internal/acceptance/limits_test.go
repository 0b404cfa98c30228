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

func TestNestingPastItsLimitIsRefusedOffline(t *testing.T) {
	t.Parallel()
	nested := func(depth int) clitest.Run {
		sql := strings.Repeat("select (", depth) + "1" + strings.Repeat(")", depth)
		return clitest.New(t, nil).Config(`data "rowcount_check" "c" { sql = %q }`, sql).Run("validate")
	}
	nested(500).OK()
	nested(501).Fails("nested more than 500 deep")
	nested(10_000).Fails("nested more than 500 deep")
}

func TestAThousandBranchesAreCounted(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Fill("t", 2000)
		p := checkWithBlocks(t, db, 1000, "split {\n name = \"b%d\"\n where = \"id %% 1000 = %[1]d\"\n}")
		p.Write("outputs.tf", `output "counts" { value = [length(data.rowcount_check.c.counts), distinct(values(data.rowcount_check.c.counts))] }`)
		p.Apply().OK()
		assert.Equal(t, "[1000,[2]]", p.Output("counts"))
	}, testdb.Postgres, testdb.MySQL, testdb.SQLite)
}

func TestTwoThousandRulesAreEachInTheReport(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Fill("t", 1990)
		p := checkWithBlocks(t, db, 2000, "rule {\n name = \"r%d\"\n holds = \"id <> 1 + %[1]d\"\n}")
		p.Write("report.tf", `provider "rowcount" { report_dir = "reports" }`)
		p.Plan().OK()
		assert.Equal(t, []string{"2001/1991/0"}, reports(t, p), "the check and the rules for which there is a row")
	}, testdb.Postgres, testdb.MySQL, testdb.SQLite)
}

func TestALongListIsBoundWhole(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		thousands := 60
		if db.Engine == testdb.SQLite {
			thousands = 32
		}
		db.Fill("t", 70_000)
		asserting(t, db, db.URL(), fmt.Sprintf(`
			table     = "t"
			where     = "id in (:ids)"
			variables = { ids = flatten([for i in range(%d) : range(1000 * i + 1, 1000 * i + 1001)]) }
			equal_to  = %[1]d000`, thousands)).Plan().Changes().Omits("not met|could not run")
	}, testdb.Postgres, testdb.MySQL, testdb.SQLite)
}

func TestMoreGroupsThanMaxRowsAreRefused(t *testing.T) {
	db := inSQLite(t)
	db.Fill("t", 10_001)
	asserting(t, db, db.URL(), "table = \"t\"\n group_by = [\"id\"]").Apply().Fails("more than 10000 groups.*raise max_rows")
}

func TestRowsThatTogetherPassTheSizeLimitAreRefused(t *testing.T) {
	db := inSQLite(t)
	db.Fill("t", 1100)
	clitest.New(t, db).Config(`data "rowcount_check" "c" {
		sql          = "select hex(zeroblob(50000)) as cell from t"
		include_rows = true
	}`).Plan().Fails(`too large for Terraform \(over 100 MiB\)`)
}
