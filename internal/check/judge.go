package check

import (
	"fmt"
	"strings"

	"github.com/shopspring/decimal"

	"terraform-provider-rowcount/internal/argument"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/report"
)

// NeedsLimit refuses a blocking query whose meaning we would have to guess.
func (s *Spec) NeedsLimit() error {
	name := "sql"
	if s.SQL == "" {
		name = "where"
	}
	return argument.Named(name).Errorf("a check with %s that can fail must write a limit, because the default (greater_than = 0) would pass "+
		"exactly when a query for bad rows finds some; add equal_to = 0 if there should be none, or at_least = 1 if there should be some", name)
}

// judge sets the verdict.
func (r *run) judge(o *Outcome) error {
	if r.ValueColumn != "" {
		return r.judgeValue(o)
	}
	if o.RowCount == nil {
		o.Passed = r.limits.metBy(o.stoppedAt)
		o.Summary = fmt.Sprintf("%s has at least %s%s", r.Name, report.Count(o.stoppedAt, "row"), expected(r.limits))
		return nil
	}
	o.Level = new(decimal.NewFromInt(*o.RowCount))
	o.Passed, o.Summary = r.limits.Met(*o.Level), r.Name+" has "+report.Count(*o.RowCount, "row")
	switch {
	case r.Mode == Estimate:
		o.Summary = fmt.Sprintf("%s has an estimated %s%s", r.Name, report.Count(*o.RowCount, "row"), expected(r.limits))
	case len(o.Groups) > 0:
		r.judgeGroups(o)
	default:
		o.Summary += expected(r.limits)
	}
	for i := range o.Branches {
		b, branch := &o.Branches[i], r.Split[i]
		b.Passed = branch.Limits.metBy(b.Count)
		o.Passed = o.Passed && b.Passed
		o.Summary += fmt.Sprintf("; %s has %s", branch.Name, report.Count(b.Count, "row"))
		if !b.Passed {
			o.Summary += ", expected " + branch.Limits.String()
		}
	}
	return nil
}

func expected(ls Limits) string {
	if len(ls) == 0 {
		return ""
	}
	return "; expected " + ls.String()
}

// judgeGroups puts the written limits on each group, and those of drift on the total.
func (r *run) judgeGroups(o *Outcome) {
	each, total := r.limits, Limits(nil)
	if r.Limited() {
		each, total = r.Limits, r.limits[len(r.Limits):]
	}
	var unmet []string
	for i := range o.Groups {
		g := &o.Groups[i]
		if g.Passed = each.metBy(g.Count); !g.Passed {
			unmet = append(unmet, KeyText(r.GroupBy, g.Key)+" has "+report.Count(g.Count, "row"))
		}
	}
	o.Passed = len(unmet) == 0 && total.Met(*o.Level)
	o.Summary += " in " + report.Count(int64(len(o.Groups)), "group") + expected(total)
	if len(each) > 0 {
		o.Summary += expected(each) + " in each"
	}
	if len(unmet) > 0 {
		o.Summary += ", but " + report.Some(unmet)
	}
}

func (r *run) judgeValue(o *Outcome) error {
	column := strings.TrimSpace(r.ValueColumn)
	o.Summary = fmt.Sprintf("%s has %s = %s", r.Name, column, valueText(o.Value))
	if r.HideValue && o.Value.Kind != engine.Null {
		o.Summary = fmt.Sprintf("%s has a value for %s", r.Name, column)
	}
	n, numeric := o.Value.Decimal()
	switch {
	case *o.RowCount == 0:
		o.Summary = fmt.Sprintf("%s has no row; expected one with a value for %s", r.Name, column)
	case o.Value.Kind == engine.Null:
		o.Summary += "; expected a value"
	case numeric && !r.Limited() && r.Blocks && r.SQL+r.Where != "":
		return r.NeedsLimit()
	case numeric:
		o.Level, o.Passed, o.Summary = &n, r.limits.Met(n), o.Summary+expected(r.limits)
	case r.Limited():
		return argument.Named("value_column").Errorf("the value of %s is not a number, so no limit can apply to it; cast it in the query", column)
	default:
		// A look-up may fetch a secret, and summaries reach logs and reports.
		o.Passed, o.Summary = true, fmt.Sprintf("%s has a value for %s", r.Name, column)
	}
	return nil
}
