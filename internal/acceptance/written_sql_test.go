package acceptance

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-rowcount/internal/clitest"
	"terraform-provider-rowcount/internal/samples"
	"terraform-provider-rowcount/internal/testdb"
)

func TestNamesAsPeopleWriteThem(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		counts := map[string]int64{}
		for name, count := range samples.TableNames(db) {
			counts[arguments("table", name)] = count
		}
		p := clitest.New(t, db)
		assertCounts(t, p, counts)

		longest := strings.Repeat("n", 63)
		db.Fill(longest, 1)
		refusals := map[string]string{
			arguments("table", "ordres"):                    `the nearest names are .*"orders"`,
			arguments("table", "orders; drop table orders"): "does not exist",
			arguments("table", longest+"_backup"):           "does not exist",
		}
		if db.Engine == testdb.Postgres || db.Engine == testdb.MySQL {
			db.Fill(`"Orders"`, 9)
			refusals[arguments("table", "ORDERS")] = `ambiguous; write one of "Orders", "orders"`
		}
		assertErrors(t, p, refusals)
		assert.EqualValues(t, 2, db.Int("select count(*) from orders"))
	})
}

func TestOddColumnNames(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Exec(`create table t (a integer, "a:1" integer)`, "insert into t values (1, 2)")
		p := clitest.New(t, db).Config(`
			data "rowcount_check" "c" {
				sql          = "select * from t"
				where        = "a = 1"
				include_rows = true
			}
			output "rows" { value = data.rowcount_check.c.rows }`)
		p.Apply().OK()
		assert.Equal(t, `[{"a":1,"a:1":2}]`, p.Output("rows"))
		if db.Engine == testdb.MySQL {
			db.Exec("alter table t add region varchar(9) invisible", "insert into t (a, region) values (2, 'eu'), (3, 'eu')")
			p.Config(`
				data "rowcount_check" "c" {
					table    = "t"
					where    = "a > 1"
					group_by = ["region"]
				}`).Apply().OK()
			assert.Regexp(t, `"eu".*"row_count":2`, p.Attribute("rowcount_check.c.groups"))
		}
	})
}

func TestSQLAsPeopleWriteIt(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Shop()
		p := clitest.New(t, db)
		counts := map[string]int64{}
		for i, sql := range samples.SavedSQL {
			p.Write(fmt.Sprint(i, ".sql"), sql)
			fromFile := fmt.Sprintf("sql = file(\"%d.sql\")\n", i)
			counts[fromFile] = 3
			counts[fromFile+"include_rows = true"] = 3
			counts[fromFile+`where = "id > 1"`] = 2
		}
		for sql, count := range samples.Queries(db) {
			counts[arguments("sql", sql)] = count
		}
		for condition, count := range samples.Conditions {
			counts[arguments("table", "orders", "where", condition)] = count
		}
		assertCounts(t, p, counts)
	})
}

func TestSQLThatConfusesRewritingIsLeftAlone(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		want := map[string]string{}
		for expression, text := range samples.ConfusingExpressions(db) {
			want["select "+expression+" as v from (select 2 as n) t where 1 = :one"] = text
		}
		assertCells(t, db, want)
	})
}

func TestWhatIsNotOneQueryIsRefusedAndChangesNothing(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Shop()
		refusals := map[string]string{
			arguments("sql", "select 1; delete from orders"):                                      "more than one statement",
			arguments("sql", "delete from orders"):                                                "starts with DELETE",
			arguments("sql", "with gone as (select 1) delete from orders"):                        "(?i)delete|read.only",
			arguments("sql", "with gone as (delete from orders returning id) select * from gone"): "(?i)delete|read.only|data-modifying",
			arguments("sql", "/* todo */"):                                                        "only a comment",
			arguments("sql", "select 1) union (select 2"):                                         "unbalanced",
		}
		for condition, pattern := range samples.BadConditions(db) {
			refusals[arguments("table", "orders", "where", condition)] = pattern
		}
		assertErrors(t, clitest.New(t, db), refusals)
		assert.EqualValues(t, 5, db.Int("select count(*) from orders"))
	})
}
