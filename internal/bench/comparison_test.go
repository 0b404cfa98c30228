package bench

import (
	"fmt"
	"testing"

	"terraform-provider-rowcount/internal/testdb"
)

func BenchmarkComparison(b *testing.B) {
	results := newTable(b, "source 20 ms away", "both 20 ms away")
	onEachServer(b, func(b *testing.B, source *testdb.DB) {
		if source.Engine == testdb.SQLite {
			return // it has no network to be slow on
		}
		target := source.NewDB(b)
		for i := range 300 {
			source.Fill(fmt.Sprint("t", i), 1000)
			target.Fill(fmt.Sprint("t", i), 1000)
		}
		comparing := func(targetAddress string) contender {
			return ours(b, source, distant(b, source), fmt.Sprintf(`
				provider "rowcount" { databases = { copy = { url = %q, password = %q } } }
				data "rowcount_comparison" "c" {
					target { database = "copy" }
					all_tables = true
					on_unmet   = "fail"
				}`, target.Via(targetAddress), target.Password()))
		}
		t := medians(b, comparing(target.Address), comparing(distant(b, target)))
		results.add(b, "comparing the counts of 300 tables", t[0].String(), t[1].against(t[0]))
	})
}
