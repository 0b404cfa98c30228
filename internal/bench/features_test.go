package bench

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"terraform-provider-rowcount/internal/clitest"
	"terraform-provider-rowcount/internal/testdb"
)

// feature is a configuration at a small and a large size, for which N stands.
type feature struct {
	name, config string
	sizes        [2]int
	// provider is the inside of the provider's block.
	provider string
	// applied says that the configuration is applied before the run that is timed.
	applied bool
	// command is "plan" unless it is set.
	command string
	// cli is the one under test unless it is set.
	cli string
}

var sizePlaceholder = regexp.MustCompile(`\bN\b`)

// block declares a block named c. A | in its body ends a line.
func block(kind, body string) string {
	return fmt.Sprintf("%s \"c\" {\n%s\n}\n", kind, strings.ReplaceAll(body, "|", "\n"))
}

const (
	dataSource = `data "rowcount_check"`
	assertion  = `resource "rowcount_assertion"`
	smallCheck = `table = "small" | where = "id <= ${count.index}" | at_least = 0`
	manyChecks = "count = N | " + smallCheck
)

var checkSizes = [2]int{10, 500}

// kindFeatures are many small checks, of each kind.
func kindFeatures() []feature {
	guards := block(assertion, manyChecks+` | when = "destroy"`)
	actions := block(`action "rowcount_assertion"`, "count = N | config { | "+smallCheck+" | }") + block(`resource "terraform_data"`,
		"count = N | lifecycle { | action_trigger { | events = [before_create] | actions = [action.rowcount_assertion.c[count.index]] | } | }")
	return []feature{
		{name: "data sources", config: block(dataSource, manyChecks), sizes: checkSizes},
		{name: "new assertions", config: block(assertion, manyChecks), sizes: checkSizes},
		{name: "unchanged assertions", config: block(assertion, manyChecks), sizes: checkSizes, applied: true},
		{name: "unchanged assertions with baselines", config: block(assertion, manyChecks+" | max_drop_percent = 10"), sizes: checkSizes, applied: true},
		{name: "destroy guards that stay", config: guards, sizes: checkSizes, applied: true},
		{name: "destroy guards, in `plan -destroy`", config: guards, sizes: checkSizes, applied: true, command: "plan -destroy"},
		{name: "actions, in an apply", config: actions, sizes: [2]int{10, 200}, command: "apply -auto-approve", cli: "terraform-latest"},
		{name: "ephemeral checks", config: block(`ephemeral "rowcount_check"`, manyChecks), sizes: checkSizes},
		{name: "data sources with a report", config: block(dataSource, manyChecks), provider: `report_dir = "reports"`, sizes: checkSizes},
		{name: "waits that are met at once", config: block(dataSource, manyChecks+" | wait {}"), sizes: checkSizes},
	}
}

// resultFeatures are one check with large results.
func resultFeatures() []feature {
	const (
		rows   = `table = "medium" | where = "id <= N" | include_rows = true | max_rows = N | at_least = 1`
		groups = `table = "medium" | where = "id <= N" | group_by = ["c"] | max_rows = N | at_most = 1`
		rules  = `table = "small" | dynamic "rule" { | for_each = range(N) | content { | name = rule.key | holds = "id > -${rule.key}" | } | }`
		split  = `table = "medium" | dynamic "split" { | for_each = range(N) | content { | name = split.key | where = "kind = ${split.key}" | } | }`
		csv    = `output "csv" { value = length(provider::rowcount::to_csv(data.rowcount_check.c.rows, data.rowcount_check.c.columns)) }`
	)
	sizes := [2]int{1000, 10_000}
	compared := block(`data "rowcount_comparison"`,
		`max_rows = N | table { | name = "medium" | target_table = "copy" | where = "id <= N" | group_by = ["c"] | }`)
	return []feature{
		{name: "rules in an unchanged assertion", config: block(assertion, rules), sizes: checkSizes, applied: true},
		{name: "rows in a data source", config: block(dataSource, rows), sizes: [2]int{1000, 30_000}},
		{name: "rows in an unchanged assertion", config: block(assertion, rows), sizes: [2]int{100, 1000}, applied: true},
		{name: "rows through `to_csv`", config: block(dataSource, rows) + csv, sizes: sizes},
		{name: "groups in a data source", config: block(dataSource, groups), sizes: sizes},
		{name: "groups in an unchanged assertion", config: block(assertion, groups), sizes: sizes, applied: true},
		{name: "branches of a split", config: block(dataSource, split), sizes: [2]int{2, 100}},
		{name: "groups compared", config: compared, sizes: sizes},
	}
}

func bastionFeature(b *testing.B, db *testdb.DB) feature {
	bastion := testdb.StartBastion(b)
	settings := fmt.Sprintf(`ssh = { host = "127.0.0.1", port = %s, user = %q, private_key = %q, host_key = %q }`,
		testdb.Port(bastion.Address), bastion.User, bastion.PrivateKey, bastion.HostKey)
	if db.Password() != "" {
		settings += fmt.Sprintf("\npassword_command = [\"echo\", %q]", db.Password())
	}
	return feature{name: "data sources through SSH, with `password_command`", config: block(dataSource, manyChecks), provider: settings, sizes: checkSizes}
}

// BenchmarkFeatures runs each feature once at each size.
func BenchmarkFeatures(b *testing.B) {
	results := newTable(b, "small: run (the provider's processor time, its memory)", "large")
	onEachServer(b, func(b *testing.B, db *testdb.DB) {
		createEvents(db, "small", 100)
		createEvents(db, "medium", 30_000)
		createEvents(db, "copy", 30_000)
		features := append(kindFeatures(), resultFeatures()...)
		if db.Engine != testdb.SQLite {
			features = append(features, bastionFeature(b, db))
		}
		for _, f := range features {
			b.Run(f.name, func(b *testing.B) { results.add(b, f.name, f.measure(b, db, f.sizes[0]), f.measure(b, db, f.sizes[1])) })
		}
	})
}

func (f feature) measure(b *testing.B, db *testdb.DB, size int) string {
	p := clitest.New(b, db).Config("%s", sizePlaceholder.ReplaceAllString(f.config, strconv.Itoa(size)))
	p.Write("provider.tf", "provider \"rowcount\" {\n"+f.provider+"\n}\n")
	p.CLI = clitest.Program(b, cmp.Or(f.cli, clitest.CLI()))
	if f.applied {
		p.Apply().OK()
	}
	start := time.Now()
	run, used := p.Start(strings.Fields(cmp.Or(f.command, "plan"))...).Measure()
	took := time.Since(start)
	run.OK()
	return fmt.Sprintf("%d: %.2f s (%.2f s, %d MB)", size, took.Seconds(), used.Seconds, used.Megabytes)
}
