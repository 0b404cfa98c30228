package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"terraform-provider-rowcount/internal/argument"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/report"
)

// judge adds the verdict to what was measured. The limits are those on the total: the written ones and those of
// drift, or the default.
func (s *Spec) judge(o Outcome, limits Limits) (Outcome, error) {
	if s.ValueColumn != "" {
		return s.judgeValue(o, limits)
	}
	if o.RowCount == nil {
		o.Passed = limits.metBy(o.stoppedAt)
		o.Summary = fmt.Sprintf("%s has at least %s%s", s.Name, rowsText(o.stoppedAt), expected(limits))
		return o, nil
	}
	o.NextBaseline = new(decimal.NewFromInt(*o.RowCount))
	o.Groups = s.withExpectedGroups(o.Groups, o.keyColumns)
	if len(o.Groups) > 0 {
		return s.judgeGroups(o, limits), nil
	}
	count := rowsText(*o.RowCount)
	if s.Mode == Estimate {
		count = "an estimated " + count
	}
	o.Passed = limits.Met(*o.NextBaseline)
	o.Summary = s.Name + " has " + count + expected(limits)
	return s.judgeBranches(o), nil
}

func rowsText(n int64) string { return report.Count(n, "row") }

func expected(ls Limits) string {
	if len(ls) == 0 {
		return ""
	}
	return "; expected " + ls.String()
}

func (s *Spec) judgeBranches(o Outcome) Outcome {
	o.Branches = slices.Clone(o.Branches)
	parts := []string{o.Summary}
	for i, branch := range s.Split {
		counted := &o.Branches[i]
		counted.Passed = branch.Limits.metBy(counted.Count)
		part := branch.Name + " has " + rowsText(counted.Count)
		if !counted.Passed {
			o.Passed = false
			part += ", expected " + branch.Limits.String()
		}
		parts = append(parts, part)
	}
	o.Summary = strings.Join(parts, "; ")
	return o
}

// judgeGroups puts the written limits on each group, and those of drift on the total.
func (s *Spec) judgeGroups(o Outcome, limits Limits) Outcome {
	each, total := limits, Limits(nil)
	if s.Limited() {
		each, total = s.Limits, limits[len(s.Limits):]
	}
	if len(each) == 0 && s.ExpectedGroups != nil {
		each = defaultLimits
	}
	o.Groups = slices.Clone(o.Groups)
	var unmet []string
	for i := range o.Groups {
		g := &o.Groups[i]
		g.Passed = each.metBy(g.Count)
		if !g.Passed {
			unmet = append(unmet, report.Key(s.GroupBy, g.Key)+" has "+rowsText(g.Count))
		}
	}
	o.Passed = len(unmet) == 0 && total.Met(*o.NextBaseline)
	o.Summary = fmt.Sprintf("%s has %s in %s%s", s.Name, rowsText(*o.RowCount), report.Count(int64(len(o.Groups)), "group"), expected(total))
	if len(each) > 0 {
		o.Summary += expected(each) + " in each"
	}
	if len(unmet) > 0 {
		o.Summary += ", but " + report.Some(unmet)
	}
	return o
}

func (s *Spec) judgeValue(o Outcome, limits Limits) (Outcome, error) {
	column := strings.TrimSpace(s.ValueColumn)
	n, numeric := o.Value.Decimal()
	// A look-up may fetch a secret, and summaries reach logs and reports.
	o.Summary = fmt.Sprintf("%s has a value for %s", s.Name, column)
	switch {
	case *o.RowCount == 0:
		o.Summary = fmt.Sprintf("%s has no row; expected one with a value for %s", s.Name, column)
	case o.Value.Kind == engine.Null:
		o.Summary = fmt.Sprintf("%s has %s = null; expected a value", s.Name, column)
	case numeric && !s.Limited() && s.FailsApply && s.SQL+s.Where != "":
		return Outcome{}, s.NeedsLimit()
	case numeric:
		if !s.HideValue {
			o.Summary = fmt.Sprintf("%s has %s = %s", s.Name, column, o.Value.Text)
		}
		o.Summary += expected(limits)
		o.NextBaseline = &n
		o.Passed = limits.Met(n)
	case s.Limited():
		return Outcome{}, argument.Named("value_column").Errorf("the value of %s is not a number, so no limit can apply to it; cast it in the query", column)
	default:
		o.Passed = true
	}
	return o, nil
}
