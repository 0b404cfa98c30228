package rule

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-rowcount/internal/gate"
	"terraform-provider-rowcount/internal/report"
	"terraform-provider-rowcount/internal/tolerance"
)

// Outcome is how the rules of one check went.
type Outcome struct {
	Rows    int64
	Results []Result
}

// Result is how one rule went.
type Result struct {
	gate.Part
	// BadRows is nil for max_age and has_columns.
	BadRows *int64

	allowed tolerance.Tolerance
	problem string
}

func (r Rule) judge(f finding, rows int64) Result {
	result := Result{BadRows: f.badRows, allowed: r.Tolerance, problem: f.problem}
	result.Part = gate.Part{Name: r.Name, Passed: !f.failed, Summary: r.Name + " is met", Evidence: f.evidence, Response: r.OnUnmet}
	switch {
	case f.badRows != nil && *f.badRows > 0:
		result.Passed = r.Tolerance.Allows(*f.badRows, rows)
		result.Summary = fmt.Sprintf("%s has %s of %d (allowed: %s): %s", r.Name, report.Count(*f.badRows, "bad row"), rows, r.Tolerance, f.problem)
	case f.failed:
		result.Summary = r.Name + " is not met: " + f.problem
	}
	return result
}

// AddTo makes the rules part of a verdict on the number of rows.
func (o Outcome) AddTo(v gate.Verdict) gate.Verdict {
	unmet := slices.DeleteFunc(slices.Clone(o.Results), func(r Result) bool { return r.Passed })
	v.Summary += fmt.Sprintf("; %d of %s met", len(o.Results)-len(unmet), report.Count(int64(len(o.Results)), "rule"))
	if len(unmet) > 0 {
		v.Summary += "\n" + table(unmet)
	}
	var evidence []string
	if v.Evidence != "" {
		evidence = append(evidence, v.Evidence)
	}
	for _, r := range unmet {
		v.Passed = v.Passed && r.Response != ""
		if r.Evidence != "" {
			evidence = append(evidence, r.Name+":\n"+r.Evidence)
		}
	}
	v.Evidence = strings.Join(evidence, "\n\n")
	for _, r := range o.Results {
		v.Parts = append(v.Parts, r.Part)
	}
	return v
}

func table(unmet []Result) string {
	lines := [][]string{{"unmet rule", "bad rows", "allowed", "problem"}}
	for _, r := range unmet {
		bad, allowed := "-", "-"
		if r.BadRows != nil {
			bad, allowed = strconv.FormatInt(*r.BadRows, 10), r.allowed.String()
		}
		if r.Response != "" {
			r.problem += fmt.Sprintf(" (on_unmet = %q)", r.Response)
		}
		lines = append(lines, []string{r.Name, bad, allowed, r.problem})
	}
	return report.Table(lines)
}
