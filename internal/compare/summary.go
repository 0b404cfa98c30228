package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-rowcount/internal/gate"
	"terraform-provider-rowcount/internal/report"
)

// status is how a table fared, in the order of the summary.
type status uint8

const (
	mismatched status = iota
	synchronized
	skipped
)

func (l Line) status() status {
	switch {
	case l.Validation == None:
		return skipped
	case l.Synchronized:
		return synchronized
	}
	return mismatched
}

func summarize(lines []Line, onlyOnTarget []string) Outcome {
	slices.SortFunc(lines, func(a, b Line) int {
		return cmp.Or(cmp.Compare(a.status(), b.status()), strings.Compare(a.Table, b.Table))
	})
	table := [][]string{{"table", "target table", "validation", "source", "target", "result"}}
	tally := map[status]int64{}
	var evidence, warnings []string
	for _, l := range lines {
		tally[l.status()]++
		table = append(table, []string{l.Table, l.TargetTable, string(l.Validation), countText(l.Source), countText(l.Target), l.result()})
		if l.evidence != "" {
			evidence = append(evidence, l.Table+":\n"+l.evidence)
		}
		for _, warning := range l.warnings {
			warnings = append(warnings, "table "+l.Table+": "+warning)
		}
	}
	compared := tally[synchronized] + tally[mismatched]
	summary := fmt.Sprintf("%d of %s synchronized\n%s", tally[synchronized], report.Count(compared, "table"), report.Table(table))
	if len(onlyOnTarget) > 0 {
		summary += "\nTables only on the target: " + strings.Join(onlyOnTarget, ", ") + "."
	}
	return Outcome{Report: lines, Verdict: gate.Verdict{
		Passed:   tally[mismatched] == 0,
		Summary:  summary,
		Evidence: strings.Join(evidence, "\n\n"),
		Warnings: warnings,
	}}
}

func (l Line) result() string {
	word := [...]string{mismatched: "MISMATCH: " + report.Some(l.faults), synchronized: "ok", skipped: "skipped"}[l.status()]
	return strings.Join(append([]string{word}, l.remarks...), "; ")
}

func countText(n *int64) string {
	if n == nil {
		return "-"
	}
	return strconv.FormatInt(*n, 10)
}
