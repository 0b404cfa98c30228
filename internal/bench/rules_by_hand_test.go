package bench

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-rowcount/internal/testdb"
)

// scanStatements are the fastest ways known to select a table's rows, the rows that break each condition, and then
// some further values.
func scanStatements(db *testdb.DB, table string, conditions []string, further ...string) []string {
	broken := formatEach("(%s) is not true", conditions)
	counter := "count(*) filter (where %s)"
	if db.Engine == testdb.MySQL {
		counter = "count(case when %s then 1 end)"
	}
	list := strings.Join(slices.Concat(formatEach(counter, broken), further), ", ")
	statements := []string{
		fmt.Sprintf("select count(*), %s from %s", list, table),
		// Clean rows are dropped sooner in WHERE than in the aggregates, at the price of counting the rows apart.
		fmt.Sprintf("select (select count(*) from %s), %s from %[1]s where %[3]s", table, list, strings.Join(broken, " or ")),
	}
	if db.Engine == testdb.Postgres && db.AtLeast(11) {
		return formatEach("set jit = off; %s", statements) // compiling them costs more than it saves
	}
	return statements
}

// mixedSuite is a table's usual tests: eight of not_null, three of one_of, six of holds, two of unique and one of
// references. Each kind finds a few bad rows.
func mixedSuite(db *testdb.DB) suite {
	const rows = 1_000_000
	createTable(db, "customers", 100_000, "name varchar(20)", "'a name'")
	createTable(db, "orders", rows,
		"code integer, customer_id integer, visit integer, status varchar(10), currency varchar(3), channel varchar(10), "+
			"total decimal(10,2), quantity integer, note varchar(20)",
		"i * 1237 % 999983, i * 7 % 100003, i % 9973, case i % 50000 when 0 then 'lost' else 'paid' end, 'USD', 'web', "+
			"(i % 9973) / 100.0, i % 7 + 1, case i % 40000 when 0 then null else 'a short note' end")

	var rules, conditions []string
	for _, column := range []string{"code", "customer_id", "visit", "status", "currency", "total", "quantity", "note"} {
		rules = append(rules, fmt.Sprintf("not_null = [%q]", column))
		conditions = append(conditions, column+" is not null")
	}
	for _, list := range [][3]string{{"status", "open", "paid"}, {"currency", "EUR", "USD"}, {"channel", "shop", "web"}} {
		rules = append(rules, fmt.Sprintf("column = %q\n one_of = [%q, %q]", list[0], list[1], list[2]))
		conditions = append(conditions, fmt.Sprintf("%s in ('%s', '%s') or %[1]s is null", list[0], list[1], list[2]))
	}
	holds := []string{"total > 0", "total < 1000", "quantity between 1 and 10", "visit >= 0", "code <> id", "length(currency) = 3"}
	rules = slices.Concat(rules, holdsRules(holds),
		[]string{`unique = ["code"]`, `unique = ["customer_id", "visit"]`, "column = \"customer_id\"\n references = \"customers.id\""})
	conditions = slices.Concat(conditions, holds)

	apart := []string{duplicates(db, "code"), duplicates(db, "customer_id", "visit"), orphans(db)}
	return suite{
		config:      ruleChecks(rules, "orders"),
		queries:     slices.Concat(queryEach("orders", conditions), apart),
		handWritten: scanStatements(db, "orders", conditions, formatEach("(%s)", apart)...),
		rows:        rows,
	}
}

// duplicates counts the orders that repeat a key, in the way that was fastest on each engine.
func duplicates(db *testdb.DB, key ...string) string {
	columns, present := strings.Join(key, ", "), strings.Join(formatEach("%s is not null", key), " and ")
	oneColumn := len(key) == 1
	if db.Engine == testdb.Postgres && oneColumn || db.Engine == testdb.MySQL && (oneColumn || !db.MariaDB) {
		return fmt.Sprintf("select count(*) - count(distinct %s) as n from orders where %s", columns, present)
	}
	hint := ""
	if db.MariaDB {
		hint = "sql_big_result"
	}
	return fmt.Sprintf("select coalesce(sum(copies - 1), 0) as n from (select %s count(*) as copies from orders where %s group by %s having count(*) > 1) repeated",
		hint, present, columns)
}

// orphans counts the orders of no customer, in the way that was fastest on each engine.
func orphans(db *testdb.DB) string {
	if db.Engine == testdb.Postgres {
		return "select count(*) as n from orders o where customer_id is not null and not exists (select 1 from customers c where c.id = o.customer_id)"
	}
	return "select count(*) as n from orders where customer_id not in (select id from customers)"
}
