package acceptance

import (
	"fmt"
	"testing"

	"terraform-provider-rowcount/internal/clitest"
	"terraform-provider-rowcount/internal/testdb"
)

func TestMain(m *testing.M) { testdb.Main(m) }

// gated is an assertion on the table t, and a resource behind it.
func gated(t *testing.T, db *testdb.DB, arguments string) *clitest.Project {
	t.Helper()
	return regate(clitest.New(t, db), arguments)
}

func regate(p *clitest.Project, arguments string) *clitest.Project {
	return p.Config(`
		variable "release" { default = "1" }
		resource "rowcount_assertion" "a" {
			table = "t"
			%s
		}
		resource "terraform_data" "app" {
			depends_on = [rowcount_assertion.a]
			input      = var.release
		}`, arguments)
}

const (
	deployed = "terraform_data.app.input"
	second   = "-var=release=2"
)

func release(n int) string { return fmt.Sprintf(`{"value":"%d","type":"string"}`, n) }

// inSQLite is for what no engine has a say in.
func inSQLite(t *testing.T) *testdb.DB {
	t.Helper()
	t.Parallel()
	return testdb.Start(t, "sqlite").NewDB(t)
}
