package acceptance

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-rowcount/internal/clitest"
	"terraform-provider-rowcount/internal/testdb"
)

const everyRule = `
	rule { not_null = ["id", "status"] }
	rule { unique = ["region", "ref"] }
	rule { has_columns = ["currency"] }
	rule {
		column = "status"
		one_of = ["new", "paid"]
	}
	rule {
		column     = "customer_id"
		references = "customers.id"
	}
	rule {
		column  = "placed"
		max_age = "72h"
	}
	rule {
		name              = "totals add up"
		holds             = "total = net + tax"
		tolerance_percent = 0.1
		on_unmet          = "warn"
	}`

func TestOneMessageNamesEveryFaultOfATable(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		const columns = "id integer, status varchar(9), region varchar(2), ref integer, customer_id integer, placed date, total integer, net integer, tax integer"
		day := db.Date("2024-02-29")
		db.Fill("customers", 2)
		db.Exec("create table t ("+columns+")", fmt.Sprintf("insert into t values (1, 'new', 'eu', 1, 1, %s, 3, 2, 1), (2, null, 'eu', 2, 1, %[1]s, 3, 2, 1), "+
			"(3, 'PAID', 'eu', 3, 1, %[1]s, 3, 2, 1), (4, 'paid', 'eu', 1, 2, %[1]s, 3, 2, 1), (5, 'paid', 'us', 1, 77, %[1]s, 3, 2, 1), "+
			"(6, 'paid', 'us', 2, null, %[1]s, 3, 2, null)", day))
		p := gated(t, db, "show_rows = 3\n"+everyRule)
		p.Write("report.tf", `provider "rowcount" { report_dir = "reports" }`)
		failed := p.Apply()
		for _, fault := range []string{
			"t has 6 rows; expected more than 0; 1 of 8 rules met",
			`not_null\(status\) 1 0 status is NULL`, `not_null\(status\): id status [a-z_ ]+ 2 NULL eu`,
			`unique\(region, ref\) 1 0`, `unique\(region, ref\): [a-z_ ]+ [14] \w+ eu 1 [-\d ]+ [14] \w+ eu 1`,
			`has_columns\(currency\) - - there is no column currency`, `one_of\(status\): [a-z_ ]+ 3 PAID`,
			`references\(customer_id\) 1 0 customer_id is not in customers.id`, `references\(customer_id\): [a-z_ ]+ 5 paid us 1 77`,
			`the newest placed is older than 72h`, `The newest placed is \d+ days old`, `totals add up 1 0.1% `, `totals add up: [a-z_ ]+ 6 paid`,
		} {
			failed.Fails(fault)
		}
		assert.Empty(t, p.Attribute(deployed))
		assert.Equal(t, []string{"9/8/0", "9/8/0"}, reports(t, p), "a case for each rule, and one for the check")

		db.Exec("drop table t", "create table t ("+columns+", currency varchar(3))",
			"insert into t values (1, 'new', 'eu', 1, 1, current_date, 4, 2, 1, 'hun')")
		p.Apply().OK().Says("Warning: Rule not met: t: totals add up")
		assert.Equal(t, release(1), p.Attribute(deployed))
		assert.Contains(t, p.Attribute("rowcount_assertion.a.rules"), `"max_age(placed)":{"bad_rows":null,"passed":true}`)
		assert.Contains(t, p.Attribute("rowcount_assertion.a.rules"), `"totals add up":{"bad_rows":1,"passed":false}`)
		assert.NotContains(t, p.Read("terraform.tfstate"), "hun")
		p.Plan().OK()
	})
}

func TestRulesInEveryKind(t *testing.T) {
	db := inSQLite(t)
	db.Exec("create table t (id integer)", "insert into t values (1), (1)")
	const body = `{
		name  = %q
		table = "t"
		where = "id > 0"
		%s
		rule { unique = ["id"] }
	}
	`
	p := clitest.New(t, db)
	p.CLI = clitest.Program(t, "terraform-latest")
	p.Config("%s", `data "rowcount_check" "c" `+fmt.Sprintf(body, "data", "")+
		`ephemeral "rowcount_check" "c" `+fmt.Sprintf(body, "ephemeral", "")+
		`action "rowcount_assertion" "c" `+strings.Replace(fmt.Sprintf(body, "action", ""), "{", "{\nconfig {", 1)+"}\n"+
		`resource "rowcount_assertion" "c" `+fmt.Sprintf(body, "resource", "max_drop_percent = 10\n wait { interval = \"10ms\" }"))
	p.Run("apply", "-auto-approve", "-invoke=action.rowcount_assertion.c").Fails(`Assertion not met: action.* unique\(id\) 1 0`)

	apply := p.Set("TF_LOG_PROVIDER", "info").Start("apply", "-auto-approve")
	apply.Await("0 of 1 rule met")
	apply.Await("poll 2")
	db.Exec("update t set id = rowid")
	apply.Wait().OK().Says("Warning: Check not met: data", "Warning: Check not met: ephemeral")
	db.Exec("delete from t where id = 2")
	p.Plan().Changes().Says(`at least 1.8 \(10% below the baseline of 2\); 1 of 1 rule met`)
}

func TestRulesOnAnEmptyTableAreUnmetUnlessAllowed(t *testing.T) {
	db := inSQLite(t)
	db.Fill("t", 0)
	p := gated(t, db, `rule { not_null = ["id"] }`)
	p.Apply().Fails("t has 0 rows; expected more than 0; 1 of 1 rule met")
	regate(p, "at_least = 0\n rule { not_null = [\"id\"] }").Apply().OK()
}

func TestRulesThatAreKnownOnlyAtApply(t *testing.T) {
	db := inSQLite(t)
	db.Fill("t", 2)
	p := gated(t, db, `
		where = "id > 0"
		dynamic "rule" {
			for_each = terraform_data.late.output
			content { not_null = [rule.value] }
		}
		rule {
			column = terraform_data.late.output[0]
			one_of = [1, length(terraform_data.late.output) + 1]
		}`)
	p.Write("late.tf", `resource "terraform_data" "late" { input = ["id"] }`)
	p.Apply().OK()
	assert.JSONEq(t, `{"not_null(id)":{"bad_rows":0,"passed":true},"one_of(id)":{"bad_rows":0,"passed":true}}`, p.Attribute("rowcount_assertion.a.rules"))
}
