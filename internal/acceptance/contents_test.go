package acceptance

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-rowcount/internal/clitest"
	"terraform-provider-rowcount/internal/testdb"
)

// cutover is a comparison with the database under the key new, and a resource behind it.
func cutover(t *testing.T, source, target *testdb.DB, arguments string) *clitest.Project {
	t.Helper()
	return clitest.New(t, source).Config(`
		provider "rowcount" { databases = { new = { url = %q, password = %q } } }
		resource "rowcount_comparison" "c" {
			target { database = "new" }
			all_tables = true
			compare    = "contents"
			%s
		}
		resource "terraform_data" "app" {
			depends_on = [rowcount_comparison.c]
			input      = "1"
		}`, target.URL(), target.Password(), arguments)
}

func TestEachBreakageOfACopyStopsTheCutover(t *testing.T) {
	t.Parallel()
	source, target := testdb.Start(t, "mariadb").NewDB(t), testdb.Start(t, "postgres").NewDB(t)
	source.Exec("create table InvoiceLine (Id int primary key, Title varchar(40), Note varchar(9), Paid datetime, Price decimal(6,2), Composer varchar(9))",
		"insert into InvoiceLine select seq, 'a long secret title', null, '2024-02-29 10:00:00', 1.25, 'Bach' from seq_1_to_2000")
	copyAnew := func() {
		target.Exec("drop table if exists invoice_line",
			"create table invoice_line (id int, title text, note text, paid timestamp, price numeric, author text)",
			"insert into invoice_line select i, 'a long secret title', null, '2024-02-29 10:00:00', 1.250, 'Bach' from generate_series(1, 2000) i")
	}
	target.Fill("flyway_history", 1)
	p := cutover(t, source, target, `
		match_names = "loose"
		show_rows   = 2
		max_rows    = 100
		table {
			name           = "InvoiceLine"
			target_columns = { Composer = "author" }
		}`)
	for breakage, message := range map[string]string{
		"update invoice_line set id = 8 where id = 7":                  `1 row missing; 1 row extra .* Id = 7 missing on the target Id = 8 extra on the target`,
		"update invoice_line set title = left(title, 13) where id = 9": `changed \(Title in 1\) .* Id = 9 Title "a long secret title" "a long secret"`,
		"update invoice_line set note = '' where id = 1500":            `changed \(Note in 1\) .* Id = 1500 Note NULL ""`,
		"update invoice_line set paid = paid + interval '5h'":          `stopped .* it saw changes in Paid\. .* Id = \d+ Paid "2024-02-29T10:00:00" "2024-02-29T15:00:00"`,
		"update invoice_line set price = round(price, 1) where id = 3": `changed \(Price in 1\) .* Id = 3 Price 1.25 1.3`,
		"alter table invoice_line drop note":                           `column Note is missing on the target`,
	} {
		copyAnew()
		target.Exec(breakage)
		p.Apply().Fails("Comparison not met.* InvoiceLine invoice_line all 2000 2000 MISMATCH: .*" + message)
		require.Empty(t, p.Attribute(deployed))
	}

	copyAnew()
	p.Set("TF_LOG_PROVIDER", "info").Apply().OK().Says("table InvoiceLine: ended after")
	assert.Contains(t, p.Attribute("rowcount_comparison.c.summary"), "Tables only on the target: flyway_history.")
	assert.JSONEq(t, `{"InvoiceLine":{"target_table":"invoice_line","validation":"all","source_count":2000,"target_count":2000,"synchronized":true,
		"missing":0,"extra":0,"changed":0,"changed_columns":{}}}`, p.Attribute("rowcount_comparison.c.report"))
	p.Plan().OK()

	target.Exec("update invoice_line set title = 'hunter2' where id = 5")
	p.Apply().Fails("hunter2")
	assert.Contains(t, p.Attribute("rowcount_comparison.c.report"), `"changed":1,"changed_columns":{"Title":1}`)
	assert.NotRegexp(t, "hunter2|secret", p.Read("terraform.tfstate"))
}

func TestAWaitForContentsEndsWhenTheCopyHasCaughtUp(t *testing.T) {
	testdb.Each(t, func(t *testing.T, source *testdb.DB) {
		target := testdb.Start(t, "sqlite").NewDB(t)
		source.Fill("t", 3)
		target.Exec("create table t (id integer)", "insert into t values (1), (2), (4)")
		apply := cutover(t, source, target, `wait { interval = "20ms" }`).Set("TF_LOG_PROVIDER", "info").Start("apply", "-auto-approve")
		apply.Await("poll 2: 0 of 1 table synchronized")
		target.Exec("update t set id = 3 where id = 4")
		apply.Wait().OK().Says("2 added")
	})
}

func TestCtrlCEndsAComparisonOfContentsOnBothServers(t *testing.T) {
	testdb.Each(t, func(t *testing.T, source *testdb.DB) {
		target, marker := source.NewDB(t), testdb.Unique("marker")
		for _, db := range []*testdb.DB{source, target} {
			db.Exec("create view v as " + db.Endless(marker))
		}
		plan := cutover(t, source, target, `table { name = "v" }`).Start("plan")
		require.Eventually(t, func() bool { return source.Running(marker) == 2 }, patience, tick)
		plan.Interrupt()
		plan.Wait().Exits(1)
		assert.Eventually(t, func() bool { return source.Running(marker) == 0 }, patience, tick)
	}, testdb.Postgres)
}

func TestOneDatabaseUnderTwoKeysIsNoCopy(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Fill("t", 1)
		cutover(t, db, db, "").Apply().Fails("would be compared with itself")
	})
}
