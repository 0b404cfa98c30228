package acceptance

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-rowcount/internal/clitest"
	"terraform-provider-rowcount/internal/testdb"
)

var examplesDir = filepath.Join(testdb.Root(), "examples")

func read(t *testing.T, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return string(content)
}

func copyExample(t *testing.T, p *clitest.Project, name string) *clitest.Project {
	t.Helper()
	require.NoError(t, os.Remove(p.Path("versions.tf")))
	require.NoError(t, os.CopyFS(p.Dir, os.DirFS(filepath.Join(examplesDir, name))))
	return p
}

func example(t *testing.T, db *testdb.DB, name string) *clitest.Project {
	t.Helper()
	return copyExample(t, clitest.New(t, db), name)
}

func loadShop(t *testing.T, db *testdb.DB) *testdb.DB {
	t.Helper()
	db.Exec(strings.Split(strings.TrimSuffix(read(t, examplesDir, "shop.sql"), ";\n"), ";\n")...)
	return db
}

// noDifferenceCounts starts a table's report unless its contents were compared.
const noDifferenceCounts = `"changed":null,"changed_columns":null,"extra":null,"missing":null,`

// outputs is what each example gives on the shop database.
var outputs = map[string]map[string]string{
	"provider":                           {},
	"data-sources/rowcount_check":        {"open_orders": "2"},
	"data-sources/rowcount_comparison":   {},
	"resources/rowcount_assertion":       {"plans": `"plans has 3 rows; expected at least 3"`},
	"resources/rowcount_comparison":      {"orders_copied": "5"},
	"ephemeral-resources/rowcount_check": {"tenants": `{"eu":3,"us":3}`},
	"functions/to_csv":                   {"csv": `"name,seats\r\nfree,1\r\nteam,10\r\nenterprise,500\r\n"`},
	"hop":                                {"outcome": `"unmet"`, "lines_read": "2", "rows_added": "[2,5,3,4]", "rows_cleared": "[3,4]"},
	"etlworks":                           {"top_customer_orders": "2", "eu_plans": "3", "orders_by_customer": `{"Acme (1)":2,"Globex (2)":1,"Initech, Ltd (3)":2,"Umbrella (4)":0}`},
	"ssis":                               {"message": `"Exported 2 INR and 1 USD customers; left 1 out."`, "by_currency": `{"EUR":1,"INR":2,"USD":1}`},
	"talend":                             {"iterations": "1", "orders": "[3,5]"},
	"teradata": {"report": `{"customers":{` + noDifferenceCounts + `"source_count":2,"synchronized":true,"target_count":2,"target_table":"clients","validation":"partial"},` +
		`"outbox":{` + noDifferenceCounts + `"source_count":null,"synchronized":null,"target_count":null,"target_table":"outbox","validation":"none"},` +
		`"plans":{` + noDifferenceCounts + `"source_count":3,"synchronized":true,"target_count":3,"target_table":"plans","validation":"all"}}`},
	"recipes":         {},
	"getting-started": {"summary": `"customers has 4 rows; expected at least 1; 1 of 1 rule met"`},
	"rules":           {"unknown_customers": "0"},
	"waiting":         {"summary": `"migrations has version = 42; expected at least 42"`},
	"counting":        {"shop": `{"days":3,"open":2,"plans":["free","team","enterprise"],"revenue":143}`},
	"dbt":             {},
}

// testedApart are the examples that a test of their own runs.
var testedApart = []string{"actions/rowcount_assertion", "after-migration", "baseline", "bastion", "comparing", "demo", "destroy-guard", "for-each", "yaml-checks", "yaml-checks/checks"}

func TestExamples(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		other := loadShop(t, testdb.Start(t, "sqlite").NewDB(t))
		loadShop(t, db)
		other.Exec("create table clients as select * from customers")
		// Two servers in different zones may disagree on current_date, which a comparison of contents would find.
		sameDay := fmt.Sprintf("update orders set placed = '%s' where id = 5", time.Now().UTC().Format(time.DateOnly))
		for _, side := range []*testdb.DB{db, other} {
			side.Exec(sameDay)
			side.Exec("create table tenants (name varchar(9), url varchar(300))",
				fmt.Sprintf("insert into tenants values ('eu', '%s'), ('us', '%s')", db.URLWith(db.Password(), db.Address), other.URL()))
		}
		for name, want := range outputs {
			t.Run(name, func(t *testing.T) {
				p := example(t, db, name).Set("TF_VAR_copy_url", other.URL()).Set("TF_VAR_source_schema", db.Schema()).
					Set("TF_VAR_shop_url", db.URL()).Set("TF_VAR_warehouse_url", other.URL()).Set("TF_VAR_password", db.Password())
				p.Apply().OK().Omits("Warning: (Check|Assertion|Comparison|Query|Count)")
				for output, value := range want {
					assert.Equal(t, value, p.Output(output), output)
				}
				assert.NotContains(t, p.Read("terraform.tfstate"), "p%40ss")
				switch name {
				case "ssis":
					assert.Equal(t, "id,name,currency\r\n1,Acme,INR\r\n3,\"Initech, Ltd\",INR\r\n", p.Read("INR.csv"))
				case "recipes":
					p.Run("test").OK().Says("1 passed")
				case "data-sources/rowcount_comparison":
					assert.Contains(t, p.Output("replica"), "6 of 6 tables synchronized")
				}
			})
		}
	}, testdb.Postgres, testdb.MySQL, testdb.SQLite)
}

func TestEveryExampleIsRun(t *testing.T) {
	t.Parallel()
	require.NoError(t, fs.WalkDir(os.DirFS(examplesDir), ".", func(path string, _ fs.DirEntry, err error) error {
		if dir := filepath.Dir(path); strings.HasSuffix(path, ".tf") && outputs[dir] == nil {
			assert.Contains(t, testedApart, dir)
		}
		return err
	}))
}

func TestEachRecipeCatchesItsFault(t *testing.T) {
	db := loadShop(t, inSQLite(t))
	p := example(t, db, "recipes")
	p.Apply().OK()
	db.Exec("insert into orders values (9, 9, 'paid', 1, '2024-02-29')", "delete from orders where id = 5",
		"insert into customers values (5, 'a', 'USD', 'billing@acme.example'), (6, 'b', 'USD', null)", "delete from plans",
		"insert into outbox select i, '' from ("+db.Series(1001)+")")
	p.Plan().Changes().Says(`references\(customer_id\) 1 0`, `unique\(email\) 1 0`, `not_null\(email\) 2 25%`, "placed is older than 48h",
		`orders \(where placed = :day\) has 2 rows; expected at least 2.4`, "from plans order by name has 0 rows", "outbox has 1001 rows", "0 to destroy")
	db.Exec("delete from orders where placed = '2024-02-29'")
	p.Plan().Changes().Says(`placed = "2024-02-29" has 0 rows`)
}

func TestAComparisonResourceGatesLikeAnAssertion(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		target := testdb.Start(t, "sqlite").NewDB(t)
		db.Fill("t", 3)
		target.Fill("t", 2)
		p := clitest.New(t, db).Config(`
			provider "rowcount" { databases = { copy = { url = %q } } }
			resource "rowcount_comparison" "c" {
				target { database = "copy" }
				all_tables = true
			}
			resource "terraform_data" "app" {
				depends_on = [rowcount_comparison.c]
				input      = "1"
			}`, target.URL())
		p.Apply().Fails("Comparison not met: source against copy .* t t all 3 2 MISMATCH")
		assert.Empty(t, p.Attribute(deployed))
		target.Fill("t", 3)
		p.Apply().OK()
		db.Fill("t", 4)
		p.Plan().Changes().Says("Warning: Comparison not met")
		target.Fill("t", 4)
		p.Plan().OK()
		db.Drop()
		p.Destroy().OK()
	})
}

func TestThePipelineExample(t *testing.T) {
	p := example(t, loadShop(t, inSQLite(t)), "yaml-checks")
	p.Run("get").OK()
	pipeline := exec.Command("sh", "pipeline.sh")
	pipeline.Dir, pipeline.Env = p.Dir, p.Set("TERRAFORM", p.CLI).Env
	out, err := pipeline.CombinedOutput()
	require.NoError(t, err, string(out))
	assert.Equal(t, `["customers without an email (where email is null) has 1 row; expected exactly 0"]`, p.Output("unmet"))
	assert.Equal(t, []string{"8/1/0"}, reports(t, p), "three checks and five rules")

	p.Write("checks.yaml", "a:\n  table: customers\n  rules:\n    - not_null: [email]\n")
	p.Plan().Fails(`not_null\(email\) 1 0`)
	p.Write("checks.yaml", "a:\n  table: customers\n  rules:\n    - not_null: [id]\n      uniqe: [id]\n")
	p.Plan().Fails("A rule has a key that is not one of")
	p.Write("checks.yaml", "a:\n  table: plans\n  at_least:\n")
	p.Plan().Fails("a key with no value")
	p.Write("checks.yaml", "{}\n")
	p.Plan().Fails("There are no checks")
}

func TestTheBastionExample(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		bastion := testdb.StartBastion(t)
		port := testdb.Port(db.Address)
		sshPort := testdb.Port(bastion.Address)
		p := example(t, loadShop(t, db), "bastion")
		p.Write("ca.pem", testdb.CA().Cert)
		p.Write("key", bastion.PrivateKey)
		p.Write("terraform.tfvars", fmt.Sprintf("url = %q\nca_file = \"ca.pem\"\ntoken_command = [\"echo\", %q]\n"+
			"bastion = { host = \"127.0.0.1\", port = %s, user = %q, key_file = \"key\", host_key = %q }",
			db.Via("localhost:"+port), testdb.Password, sshPort, bastion.User, bastion.HostKey))
		p.Apply().OK()
		assert.Equal(t, "5", p.Attribute("rowcount_assertion.orders.row_count"))
	}, testdb.Postgres, testdb.MySQL)
}

func TestForEachOverATableThatKeepsChanging(t *testing.T) {
	db := loadShop(t, inSQLite(t))
	p := example(t, db, "for-each")
	p.Plan("-out=plan").Changes()
	db.Exec("insert into plans values ('late', 2)")
	p.Apply("plan").OK().Says("3 added")
	p.Apply().OK().Says("1 added")
	db.Exec("delete from plans")
	p.Apply().Fails("has 0 rows").Omits("will be destroyed")
}

func TestTodayAgainstYesterdayUnderAnOverride(t *testing.T) {
	p := clitest.New(t, inSQLite(t)).Set("ROWCOUNT_OVERRIDE", "orders is being rebuilt")
	p.Write("main.tf", read(t, examplesDir, "recipes", "day_on_day.tf"))
	p.Apply().OK().Says("Warning: Check could not run", "Warning: Assertion could not run")
}

func TestTheSSISExampleWritesALargeFile(t *testing.T) {
	db := loadShop(t, inSQLite(t))
	db.Exec("insert into customers select i + 10, 'a customer with a long name', 'USD', null from (" + db.Series(6000) + ")")
	p := example(t, db, "ssis")
	p.Apply().OK()
	want := "id,name,currency\r\n2,Globex,USD\r\n"
	var rows strings.Builder
	for id := 11; id <= 6010; id++ {
		fmt.Fprintf(&rows, "%d,a customer with a long name,USD\r\n", id)
	}
	assert.Equal(t, want+rows.String(), p.Read("USD.csv"))
}

func TestTheEtlworksLoopTakesTwoRowsOfOneName(t *testing.T) {
	db := loadShop(t, inSQLite(t))
	db.Exec("insert into customers values (5, 'Acme', 'USD', null)", fmt.Sprintf("create table tenants as select 'eu' as name, '%s' as url", db.URL()))
	p := example(t, db, "etlworks")
	p.Apply().OK()
	assert.Contains(t, p.Output("orders_by_customer"), `"Acme (1)":2,"Acme (5)":0`)
}
