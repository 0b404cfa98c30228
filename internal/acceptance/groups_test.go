package acceptance

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-rowcount/internal/clitest"
	"terraform-provider-rowcount/internal/testdb"
)

func TestAnExpectedGroupWithNoRowsCountsZero(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Shop()
		p := clitest.New(t, db).Config(`
			resource "rowcount_assertion" "days" {
				table           = "orders"
				where           = "id > 0"
				group_by        = ["placed"]
				expected_groups = toset(["2024-02-28", "2024-02-29", "2024-03-01T00:00:00"])
			}
			data "rowcount_check" "pairs" {
				table           = "orders"
				group_by        = ["total", "status"]
				expected_groups = [{ total = 10.5, status = "paid" }, { total = "20.0", status = "paid" }, { total = 99.99, status = null }, { total = 1, status = "new" }]
				at_least        = 1
			}
			data "rowcount_check" "empty" {
				sql             = "select customer_id + 0 as customer from orders where id < 0"
				group_by        = ["customer"]
				expected_groups = [1, 1.0, 2]
				include_rows    = true
				at_most         = 5
			}
			data "rowcount_check" "texts" {
				sql             = "select customer_id + 0 as customer from orders"
				group_by        = ["customer"]
				expected_groups = ["1", "2", "3"]
			}
			output "passed" { value = [data.rowcount_check.pairs.passed, data.rowcount_check.empty.passed, data.rowcount_check.texts.passed] }
			output "empty" { value = data.rowcount_check.empty.groups }`)
		p.Apply().Fails(`5 rows in 3 groups; expected more than 0 in each, but placed = "2024-02-28" has 0 rows\.`).
			Says(`5 rows in 6 groups; expected at least 1 in each, but total = 1, status = "new" has 0 rows\.`)
		db.Exec("insert into orders values (6, 1, 'paid', 20, " + db.Date("2024-02-28") + ")")
		p.Apply().OK()
		assert.Equal(t, "[false,true,true]", p.Output("passed"))
		assert.JSONEq(t, `[{"key":{"customer":"1"},"passed":true,"row_count":0},{"key":{"customer":"2"},"passed":true,"row_count":0}]`, p.Output("empty"))
		p.Plan().OK()
	})
}

func TestAnExpressionInGroupByGetsAdvice(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Fill("t", 1)
		gated(t, db, `group_by = ["abs(id)"]`).Apply().Fails(`group_by = .*"abs\(id\)" is no column.*give it a name in sql`)
	})
}

func TestExpectedGroupsAreToldApartByteForByte(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Exec("create table t (status varchar(9))", "insert into t values ('PAID'), ('paid '), ('paid')")
		p := gated(t, db, "")
		for _, rows := range []string{"false", "true"} {
			regate(p, "group_by = [\"status\"]\n expected_groups = [\"paid\"]\n equal_to = 1\n include_rows = "+rows).Apply().OK()
		}
		if db.Engine == testdb.MySQL {
			db.Exec("alter table t add seen timestamp null")
			regate(p, "group_by = [\"seen\"]\n expected_groups = [\"2024-02-29T10:00:00Z\"]").Apply().Fails("a key has a zone")
		}
	})
}
