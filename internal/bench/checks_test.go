package bench

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"terraform-provider-rowcount/internal/clitest"
	"terraform-provider-rowcount/internal/testdb"
)

// counts is n separate checks of one table. Their condition holds ${count.index}.
type counts struct {
	table, where string
	n            int
}

// oneCount is the smallest piece of work. It needs a table small.
var oneCount = counts{"small", "id = 1", 1}

// checks declares n data sources, and answers with one result of each.
func checks(n int, arguments, result string) string {
	return fmt.Sprintf("data \"rowcount_check\" \"c\" {\n count = %d\n %s\n}\n", n, arguments) +
		answering("[for c in data.rowcount_check.c : "+result+"]")
}

func (c counts) config() string {
	return checks(c.n, fmt.Sprintf("table = %q\n where = %q", c.table, c.where), "c.row_count")
}

func (c counts) statements() []string {
	statements := make([]string, c.n)
	for i := range statements {
		statements[i] = "select count(*) as n from " + c.table + " where " + strings.ReplaceAll(c.where, "${count.index}", strconv.Itoa(i))
	}
	return statements
}

// floor is n checks that need no server and no table.
func floor(b *testing.B, n int) contender {
	return planning(clitest.New(b, nil).Set("ROWCOUNT_URL", "sqlite::memory:").Config("%s", checks(n, `sql = "select 1"`, "c.row_count")))
}

func newCountsTable(b *testing.B) *table {
	return newTable(b, "floor", "plan (times the floor)", "net", "peer, net", "tuned peer, net")
}

func (c counts) measure(b *testing.B, db *testdb.DB, address string) []string {
	queries := peerQueries(c.statements())
	t := medians(b, floor(b, c.n), ours(b, db, address, c.config()), ours(b, db, address, oneCount.config()),
		peer(b, db, address, peerDefaults, queries), peer(b, db, address, peerTuned, queries),
		peer(b, db, address, peerTuned, peerQueries(oneCount.statements())))
	lowest, plan, net := t[0], t[1], t[1].less(t[2])
	untuned, tuned := t[3].less(t[5]), t[4].less(t[5])
	requireSameAnswer(b, plan.answer, untuned, tuned)
	return []string{lowest.String(), plan.against(lowest), net.String(), untuned.against(net), tuned.against(net)}
}

func BenchmarkSmallChecks(b *testing.B) {
	results := newCountsTable(b)
	onEachServer(b, func(b *testing.B, db *testdb.DB) {
		createEvents(db, "small", 100)
		t := medians(b, floor(b, 1), ours(b, db, db.Address, oneCount.config()))
		results.add(b, "one check", t[0].String(), t[1].against(t[0]), "", "", "")
		results.add(b, "1,000 small checks", counts{"small", "id <= ${count.index}", 1000}.measure(b, db, db.Address)...)
		if db.Engine != testdb.SQLite {
			results.add(b, "300 small checks, 20 ms away", counts{"small", "id <= ${count.index}", 300}.measure(b, db, distant(b, db))...)
		}
	})
}

func BenchmarkLargeTable(b *testing.B) {
	results := newCountsTable(b)
	onEachServer(b, func(b *testing.B, db *testdb.DB) {
		createEvents(db, "small", 100)
		createEvents(db, "large", 5_000_000)
		results.add(b, "20 filtered counts of 5 million rows", counts{"large", "kind = ${count.index}", 20}.measure(b, db, db.Address)...)
		results.add(b, "300 indexed look-ups in 5 million rows", counts{"large", "id = ${count.index} * 9973", 300}.measure(b, db, db.Address)...)
		t := medians(b, floor(b, 1), ours(b, db, db.Address, checks(1, "table = \"large\"\n count_mode = \"bounded\"", "c.passed")))
		requireSameAnswer(b, "true", t[1])
		results.add(b, "is there a row in 5 million, bounded", t[0].String(), t[1].against(t[0]), "", "", "")
	})
}
