package acceptance

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-rowcount/internal/clitest"
)

// A batch is many data sources in one run of the CLI. Its maps go from a data source's arguments to what is wanted.

// quote writes a string in HCL, whose escapes are JSON's.
func quote(text string) string {
	quoted, _ := json.Marshal(text) // a string always encodes
	return strings.NewReplacer("${", "$${", "%{", "%%{").Replace(string(quoted))
}

// arguments writes names and string values, which take turns, as the lines of a block.
func arguments(namesAndValues ...string) string {
	var lines strings.Builder
	for pair := range slices.Chunk(namesAndValues, 2) {
		fmt.Fprintf(&lines, "%s = %s\n", pair[0], quote(pair[1]))
	}
	return lines.String()
}

// writeBatch names the data sources c0, c1 and so on.
func writeBatch(p *clitest.Project, bodies []string) {
	var config strings.Builder
	for i, body := range bodies {
		fmt.Fprintf(&config, "data \"rowcount_check\" \"c%d\" {\n%s\n}\n", i, body)
	}
	p.Config("%s", config.String())
}

// assertResults compares one attribute of each data source, as JSON.
func assertResults(t *testing.T, p *clitest.Project, attribute string, want map[string]string) {
	t.Helper()
	bodies := slices.Sorted(maps.Keys(want))
	writeBatch(p, bodies)
	p.Apply().OK()
	for i, body := range bodies {
		assert.Equal(t, want[body], p.Attribute(fmt.Sprintf("rowcount_check.c%d.%s", i, attribute)), body)
	}
}

func assertCounts(t *testing.T, p *clitest.Project, want map[string]int64) {
	t.Helper()
	counts := map[string]string{}
	for body, count := range want {
		counts[body] = fmt.Sprint(count)
	}
	assertResults(t, p, "row_count", counts)
}

// assertErrors wants an error from each data source that matches its pattern.
// Those that validation refuses keep the others from running, so the others get a second plan.
func assertErrors(t *testing.T, p *clitest.Project, want map[string]string) {
	t.Helper()
	for bodies := slices.Sorted(maps.Keys(want)); len(bodies) > 0; {
		writeBatch(p, bodies)
		plan := p.Plan("-json")
		details := errorsByAddress(plan)
		var silent []string
		for i, body := range bodies {
			detail, failed := details[fmt.Sprintf("data.rowcount_check.c%d", i)]
			if failed {
				assert.Regexp(t, want[body], detail, body)
			} else {
				silent = append(silent, body)
			}
		}
		require.Less(t, len(silent), len(bodies), "no error from %q in:\n%s", silent, plan.Raw)
		bodies = silent
	}
}

func errorsByAddress(plan clitest.Run) map[string]string {
	details := map[string]string{}
	for line := range strings.Lines(plan.Raw) {
		var message struct{ Diagnostic diagnostic }
		if json.Unmarshal([]byte(line), &message) == nil && message.Diagnostic.Severity == "error" {
			details[message.Diagnostic.Address] += message.Diagnostic.Detail
		}
	}
	return details
}
