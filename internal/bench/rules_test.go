package bench

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"terraform-provider-rowcount/internal/testdb"
)

// ruleCheck declares a check with a block for each rule. The names keep the results in the order of the rules.
func ruleCheck(table string, rules []string) string {
	var config strings.Builder
	fmt.Fprintf(&config, "data \"rowcount_check\" %q {\n table = %[1]q\n on_unmet = \"continue\"\n", table)
	for i, rule := range rules {
		fmt.Fprintf(&config, "rule {\n name = \"r%05d\"\n %s\n}\n", i, rule)
	}
	config.WriteString("}\n")
	return config.String()
}

// ruleChecks gives each table the same rules, and answers with the bad rows of each.
func ruleChecks(rules []string, tables ...string) string {
	var config strings.Builder
	var results []string
	for _, table := range tables {
		config.WriteString(ruleCheck(table, rules))
		results = append(results, "values(data.rowcount_check."+table+".rules)[*].bad_rows")
	}
	return config.String() + answering("["+strings.Join(results, ", ")+"]")
}

func holdsRules(conditions []string) []string { return formatEach("holds = %q", conditions) }

func formatEach(format string, items []string) []string {
	formatted := make([]string, len(items))
	for i, item := range items {
		formatted[i] = fmt.Sprintf(format, item)
	}
	return formatted
}

// numbered gives n conditions, from a format that takes their number.
func numbered(format string, n int) []string {
	conditions := make([]string, n)
	for i := range conditions {
		conditions[i] = fmt.Sprintf(format, i)
	}
	return conditions
}

// queryEach is a statement for each condition, which counts the rows that break it.
func queryEach(table string, conditions []string) []string {
	return formatEach("select count(*) as n from "+table+" where (%s) is not true", conditions)
}

// suite is some rules, and the other ways to count their bad rows.
type suite struct {
	config string
	// queries are for the peer, one to a rule.
	queries []string
	// handWritten are for the client. Each gives the table's rows and then the bad rows, and the fastest counts.
	handWritten []string
	rows        int
}

func (s suite) measure(b *testing.B, db *testdb.DB, address string) []string {
	contenders := []contender{
		ours(b, db, address, s.config), ours(b, db, address, oneCount.config()),
		peer(b, db, address, peerTuned, peerQueries(s.queries)), peer(b, db, address, peerTuned, peerQueries(oneCount.statements())),
		client(b, db, address, oneCount.statements()...),
	}
	for _, statement := range s.handWritten {
		contenders = append(contenders, client(b, db, address, statement))
	}
	t := medians(b, contenders...)
	net, tuned, clientOverhead, statements := t[0].less(t[1]), t[2].less(t[3]), t[4], t[5:]
	requireSameAnswer(b, net.answer, tuned)
	requireSameAnswer(b, fmt.Sprint(s.rows, ",", net.answer), statements...)
	var best timing
	if len(statements) > 0 {
		best = slices.MinFunc(statements, bySeconds).less(clientOverhead)
	}
	return []string{t[0].String(), best.String(), net.against(best), tuned.against(net)}
}

func BenchmarkRules(b *testing.B) {
	results := newTable(b, "plan", "hand-written, net", "net (times the hand-written)", "tuned peer, net")
	onEachServer(b, func(b *testing.B, db *testdb.DB) {
		createEvents(db, "small", 100)
		b.Run("holds", func(b *testing.B) {
			results.add(b, "20 `holds` rules on 5 million rows", holdsSuite(db).measure(b, db, db.Address)...)
		})
		b.Run("distant", func(b *testing.B) {
			if db.Engine != testdb.SQLite {
				results.add(b, "30 rules on each of 10 small tables, 20 ms away", smallTablesSuite(db).measure(b, db, distant(b, db))...)
			}
		})
		b.Run("mixed", func(b *testing.B) {
			results.add(b, "20 mixed rules on 1 million rows", mixedSuite(db).measure(b, db, db.Address)...)
		})
	})
}

// holdsSuite has few bad rows, as a table in use does.
func holdsSuite(db *testdb.DB) suite {
	const rows = 5_000_000
	createEvents(db, "large", rows)
	conditions := numbered("c <> %d", 20)
	return suite{
		config:      ruleChecks(holdsRules(conditions), "large"),
		queries:     queryEach("large", conditions),
		handWritten: scanStatements(db, "large", conditions),
		rows:        rows,
	}
}

func smallTablesSuite(db *testdb.DB) suite {
	tables, conditions := numbered("t%d", 10), numbered("id > %d", 30)
	var queries []string
	for _, table := range tables {
		createEvents(db, table, 100)
		queries = append(queries, queryEach(table, conditions)...)
	}
	return suite{config: ruleChecks(holdsRules(conditions), tables...), queries: queries}
}

func BenchmarkManyRules(b *testing.B) {
	results := newTable(b, "500 rules, net", "2,000 rules, net")
	onEachServer(b, func(b *testing.B, db *testdb.DB) {
		createEvents(db, "small", 100)
		withRules := func(n int) contender {
			return ours(b, db, db.Address, ruleChecks(holdsRules(numbered("id > %d", n)), "small"))
		}
		t := medians(b, withRules(1), withRules(500), withRules(2000))
		few, many := t[1].less(t[0]), t[2].less(t[0])
		results.add(b, "rules in one check", few.String(), many.against(few))
	})
}
