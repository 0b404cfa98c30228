package acceptance

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-rowcount/internal/clitest"
)

func TestSecretsReachNoTitleReportOrLog(t *testing.T) {
	db := inSQLite(t)
	db.Exec("create table t (id integer, token text)", "insert into t values (424242, 'a')")
	p := clitest.New(t, db).Set("TF_LOG_PROVIDER", "debug").Config(`
		provider "rowcount" { report_dir = "reports" }
		variable "token" {
			default   = "hunter2"
			sensitive = true
		}
		data "rowcount_check" "sql" {
			sql      = "select id from t where token = '${var.token}'"
			at_least = 1
		}
		data "rowcount_check" "where" {
			table    = "t"
			where    = "token = '${var.token}'"
			at_least = 1
		}
		ephemeral "rowcount_check" "number" {
			sql          = "select id from t"
			value_column = "id"
			less_than    = 5
			wait { max_attempts = 1 }
		}`)
	p.Plan().OK().Says(`t \(where token = '...'\) has 0 rows`, "poll 1: select id from t has a value for id").Omits("hunter2|424242")
	files, _ := filepath.Glob(p.Path("reports/*"))
	require.Len(t, files, 1)
	assert.NotRegexp(t, "hunter2|424242", read(t, files[0]))
}

func TestDifferentChecksOfOneTableHaveDifferentTitlesAndCases(t *testing.T) {
	db := inSQLite(t)
	db.Fill("t", 1)
	checks := []string{
		"at_least = 2", "at_least = 3", "at_least = 2\n group_by = [\"id\"]", "at_least = 2\n database = \"eu\"",
		"at_least = 2\n where = \"id = 'a'\"", "at_least = 2\n where = \"id = 'b'\"",
		"at_least = 2\n where = \"id = :id\"\n variables = { id = 1 }", "at_least = 2\n where = \"id = :id\"\n variables = { id = 2 }",
	}
	p := clitest.New(t, db).Config("provider \"rowcount\" {\n report_dir = \"reports\"\n databases = { eu = { url = %q } }\n}", db.URL())
	for i, arguments := range checks {
		p.Write(fmt.Sprintf("c%d.tf", i), fmt.Sprintf("data \"rowcount_check\" \"c%d\" {\n table = \"t\"\n %s\n}", i, arguments))
	}
	caseNames := func() []string {
		r := p.Plan().OK().Omits("more similar warning")
		assert.Equal(t, len(checks), strings.Count(r.Raw, "Warning: Check not met"))
		files, _ := filepath.Glob(p.Path("reports/*"))
		require.Len(t, files, 1)
		content := read(t, files[0])
		require.NoError(t, os.Remove(files[0]))
		assert.Regexp(t, `<testsuite [^>]* time="\d`, content)
		return regexp.MustCompile(`testcase name="[^"]*"`).FindAllString(content, -1)
	}
	names := caseNames()
	assert.Equal(t, names, caseNames())
	assert.Len(t, slices.Compact(slices.Sorted(slices.Values(names))), len(checks))
}
