package bench

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"terraform-provider-rowcount/internal/clitest"
	"terraform-provider-rowcount/internal/testdb"
)

// feature is a configuration at a small and a large size, for which N stands.
type feature struct {
	name, config string
	sizes        [2]int
	applied      bool // so that the plan is one of no changes
}

func block(kind, body string) string {
	return fmt.Sprintf("%s \"c\" {\n%s\n}\n", kind, strings.ReplaceAll(body, "|", "\n"))
}

func features(b *testing.B, db *testdb.DB) []feature {
	const (
		data, resource = `data "rowcount_check"`, `resource "rowcount_assertion"`
		many           = `count = N | table = "small" | where = "id <= ${count.index}" | at_least = 0`
		rows           = `table = "medium" | where = "id <= N" | include_rows = true | max_rows = N | at_least = 1`
	)
	checks, cells := [2]int{10, 500}, [2]int{1000, 30_000}
	all := []feature{
		{name: "data sources", config: block(data, many), sizes: checks},
		{name: "new assertions", config: block(resource, many), sizes: checks},
		{name: "unchanged assertions", config: block(resource, many), sizes: checks, applied: true},
		{name: "ephemeral checks", config: block(`ephemeral "rowcount_check"`, many), sizes: checks},
		{name: "data sources with a report", config: block(data, many) + `provider "rowcount" { report_dir = "reports" }`, sizes: checks},
		{name: "waits that are met at once", config: block(data, many+" | wait {}"), sizes: checks},
		{name: "rows in a data source", config: block(data, rows), sizes: [2]int{1000, 100_000}},
		{name: "rows in an unchanged assertion", config: block(resource, rows), sizes: [2]int{100, 2000}, applied: true}, // Terraform is quadratic
		{name: "rows through to_csv", sizes: cells, config: block(data, rows) +
			`output "csv" { value = length(provider::rowcount::to_csv(data.rowcount_check.c.rows, data.rowcount_check.c.columns)) }`},
		{name: "groups", config: block(data, `table = "medium" | where = "id <= N" | group_by = ["c"] | max_rows = N`), sizes: cells},
		{name: "branches of a split", sizes: [2]int{2, 100}, config: block(data,
			`table = "medium" | dynamic "split" { | for_each = range(N) | content { | name = split.key | where = "kind = ${split.key}" | } | }`)},
		{name: "groups compared", sizes: cells, config: fmt.Sprintf(`provider "rowcount" { databases = { same = { url = %q, password = %q } } }`+"\n", db.URL(), db.Password()) +
			block(`data "rowcount_comparison"`, `target { database = "same" } | max_rows = N | table { | name = "medium" | where = "id <= N" | group_by = ["c"] | }`)},
	}
	if db.Engine == testdb.SQLite {
		return all
	}
	bastion := testdb.StartBastion(b)
	port := testdb.Port(bastion.Address)
	return append(all, feature{name: "data sources through SSH, with password_command", sizes: checks, config: block(data, many) + fmt.Sprintf(`
		provider "rowcount" {
			password_command = ["echo", %q]
			ssh              = { host = "127.0.0.1", port = %s, user = %q, private_key = %q, host_key = %q }
		}`, db.Password(), port, bastion.User, bastion.PrivateKey, bastion.HostKey)})
}

var size = regexp.MustCompile(`= N\b|\(N\)`)

// BenchmarkFeatures prints each feature's time, and the provider's own processor time and memory.
func BenchmarkFeatures(b *testing.B) {
	onEachServer(b, func(b *testing.B, db *testdb.DB) {
		events(db, "small", 100)
		events(db, "medium", 100_000)
		for _, f := range features(b, db) {
			b.Run(f.name, func(b *testing.B) { f.run(b, db) })
		}
	})
}

func (f feature) run(b *testing.B, db *testdb.DB) {
	fmt.Printf("| %s | %s |", f.name, db.Engine)
	for _, n := range f.sizes {
		config := size.ReplaceAllStringFunc(f.config, strings.NewReplacer("N", fmt.Sprint(n)).Replace)
		p := clitest.New(b, db).Config("%s", strings.Replace(config, `password_command = ["echo", ""]`, "", 1)) // Trino has none
		if f.applied {
			p.Apply().OK()
		}
		seconds, _ := race(planning(b, p))
		_, used := p.Start("plan").Measure()
		fmt.Printf(" %d: %.2f s (%.2f s, %d MB) |", n, seconds[0], used.Seconds, used.Megabytes)
	}
	fmt.Println()
}
