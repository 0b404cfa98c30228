package bench

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// table is a Markdown table whose first two columns are the work and the server.
type table struct {
	columns []string
	works   []string
	rows    map[string][][]string // by work
}

// newTable makes a table that is printed when the benchmark ends.
func newTable(b *testing.B, columns ...string) *table {
	t := &table{columns: slices.Concat([]string{"work", "server"}, columns), rows: map[string][][]string{}}
	b.Cleanup(t.print)
	return t
}

// add takes the benchmark that onEachServer started.
func (t *table) add(b *testing.B, work string, cells ...string) {
	if t.rows[work] == nil {
		t.works = append(t.works, work)
	}
	t.rows[work] = append(t.rows[work], slices.Concat([]string{work, serverOf(b)}, cells))
}

func (t *table) print() {
	if t.works == nil {
		return
	}
	rows := [][]string{t.columns, slices.Repeat([]string{"---"}, len(t.columns))}
	for _, work := range t.works {
		rows = append(rows, t.rows[work]...)
	}
	fmt.Println()
	for _, cells := range rows {
		fmt.Println("|", strings.Join(cells, " | "), "|")
	}
	fmt.Println()
}

// String is the seconds, or "" for a contender that is absent.
func (t timing) String() string {
	if t == (timing{}) {
		return ""
	}
	return fmt.Sprintf("%.2f", t.seconds)
}

// against adds how many times as long as another this one took.
func (t timing) against(other timing) string {
	if t == (timing{}) || other == (timing{}) {
		return t.String()
	}
	return fmt.Sprintf("%s (%.2fx)", t, t.seconds/other.seconds)
}
