package tfmodel

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"terraform-provider-rowcount/internal/argument"
	"terraform-provider-rowcount/internal/catalog"
	"terraform-provider-rowcount/internal/check"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/gate"
	"terraform-provider-rowcount/internal/query"
	"terraform-provider-rowcount/internal/report"
	"terraform-provider-rowcount/internal/sqltext"
)

const longestDefaultName = 60

func decodeCheck(r *reader, g *Gate) {
	s := &check.Spec{
		Table:         catalog.Name{Schema: r.text("schema"), Table: r.text("table")},
		SQL:           r.text("sql"),
		Where:         r.text("where"),
		Variables:     r.variables(),
		ValueColumn:   r.text("value_column"),
		GroupBy:       r.groupBy(),
		Mode:          word(r, "count_mode", check.Exact, check.Exact, check.Bounded, check.Estimate),
		Timeout:       r.duration("timeout", 0),
		Limits:        r.limits(!r.absent("value_column")),
		Drift:         check.Drift{MaxDrop: r.amount("max_drop_percent"), MaxGrowth: r.amount("max_growth_percent")},
		AllowWarnings: r.flag("allow_warnings"),
		IncludeRows:   r.flag("include_rows"),
		MaxRows:       r.whole("max_rows", 1, 0),
		ShowRows:      r.whole("show_rows", 0, 0),
	}
	s.Split = r.split(s)
	g.readOnUnmet(r, s.Limited() || g.Wait != nil)
	g.Guard = word(r, "when", "apply", "apply", "destroy") == "destroy"
	s.Blocks = g.OnUnmet == gate.Fail
	checkRules(r, s, g)
	r.condition("where", s.Variables)
	text := r.query(s)
	g.Name = cmp.Or(g.Name, report.Shorten(text.Outline(), longestDefaultName), s.Table.String())
	s.Name = g.Name

	g.Databases = []DatabaseKey{{r.text("database"), argument.Named("database")}}
	g.Run = func(ctx context.Context, databases []*query.Database, baseline *decimal.Decimal) Result {
		o := s.Run(ctx, databases[0], baseline)
		return Result{Verdict: o.Verdict, RowCount: o.RowCount, Level: o.Level, measured: func() Object { return encodeCheck(s, &o) }}
	}
	g.unused = map[string]bool{
		"rows": !s.IncludeRows, "columns": !s.IncludeRows, "value": s.ValueColumn == "", "groups": s.GroupBy == nil,
		"counts": s.Split == nil, "split_rows": s.Split == nil || !s.IncludeRows, "polls": g.Wait == nil, "guarded_database": true,
	}
}

func (r *reader) limits(anyNumber bool) (ls check.Limits) {
	for _, op := range check.Operators {
		if value := r.decimal(op.Argument); value != nil {
			ls = append(ls, check.Limit{Operator: op, Value: *value})
		}
	}
	switch {
	case len(ls) == 0:
	case anyNumber && !ls.PossibleValue():
		r.fail(ls[0].Argument, "the limits can never be met: no number is %s", ls)
	case !anyNumber && !ls.PossibleCount():
		r.fail(ls[0].Argument, "the limits can never be met: no number of rows is %s", ls)
	}
	return ls
}

func (r *reader) groupBy() []string {
	columns := r.texts("group_by")
	for i, column := range columns {
		if r.known("group_by") && (strings.TrimSpace(column) == "" || slices.Contains(columns[:i], column)) {
			r.fail("group_by", "group_by must name different columns, but %q is empty or repeated", column)
		}
	}
	return columns
}

func (r *reader) split(s *check.Spec) (branches []check.Branch) {
	blocks, names := r.blocks("split"), map[string]bool{}
	for i, b := range blocks {
		branch := check.Branch{Name: b.text("name"), Where: b.text("where"), Limits: b.limits(false)}
		b.condition("where", s.Variables)
		if b.given("name") && names[branch.Name] {
			b.fail("name", "two branches of the split are named %q", branch.Name)
		}
		if b.absent("where") && i < len(blocks)-1 {
			b.fail("name", "branch %q has no where, so it takes all the rest and must be the last", branch.Name)
		}
		names[branch.Name], branches = true, append(branches, branch)
	}
	return branches
}

// query checks sql, and warns of one whose count says nothing.
func (r *reader) query(s *check.Spec) (query sqltext.Text) {
	if s.SQL == "" {
		return query
	}
	decided := r.known("value_column", "where", "split", "include_rows")
	offline := *s
	offline.Blocks = s.Blocks && decided
	query, err := offline.ValidateQuery()
	r.report(err)
	if warning := s.AlwaysOneRow(query); err == nil && decided && warning != nil {
		r.problems.Warnings = append(r.problems.Warnings, warning)
	}
	return query
}

func (r *reader) condition(name string, variables engine.Variables) {
	if where := r.raw(name); strings.TrimSpace(where) != "" {
		_, err := check.ValidateCondition(where, variables, r.at.With(name))
		r.report(err)
	}
}
