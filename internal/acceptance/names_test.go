package acceptance

import (
	"path/filepath"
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
