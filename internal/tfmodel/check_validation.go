package tfmodel

import (
	"slices"

	"terraform-provider-rowcount/internal/check"
	"terraform-provider-rowcount/internal/gate"
	"terraform-provider-rowcount/internal/sqltext"
)

// validateCheck refuses arguments that make no sense together.
func validateCheck(r *reader, c *Config) {
	s := c.Check
	switch {
	case r.absent("table", "sql"):
		r.fail("table", "there is nothing to count; set table or sql")
	case r.given("table") && r.given("sql"):
		r.fail("sql", "set table or sql, not both; to filter a table, use where")
	case r.given("schema") && r.given("sql"):
		r.fail("schema", "schema applies to table; in sql, qualify the names")
	}

	inUse := map[string]bool{
		"value_column": s.ValueColumn != "", "group_by": s.GroupBy != nil, "split": s.Split != nil, "include_rows": s.IncludeRows,
		"sql": s.SQL != "", "where": s.Where != "", "max_drop_percent": s.Drift.MaxDrop != nil, "max_growth_percent": s.Drift.MaxGrowth != nil,
		"rule": s.Rules != nil, "count_mode": s.Mode != check.Exact, "recheck": c.Recheck != gate.Always, "results_at": r.given("results_at") && c.EarlyResults,
	}
	excludes := func(applies bool, at, written string, others ...string) {
		if i := slices.IndexFunc(others, func(name string) bool { return inUse[name] }); applies && i >= 0 {
			r.fail(at, "%s cannot be used together with %s", written, others[i])
		}
	}
	for _, name := range []string{"value_column", "group_by", "split", "include_rows", "count_mode"} {
		excludes(inUse[name], name, name, "rule")
	}
	excludes(inUse["value_column"], "value_column", "value_column", "group_by", "split")
	excludes(inUse["group_by"], "group_by", "group_by", "split")
	excludes(s.Mode != check.Exact, "count_mode", `count_mode = "`+string(s.Mode)+`"`, "value_column", "group_by", "split", "include_rows")
	excludes(s.Mode == check.Bounded, "count_mode", `count_mode = "bounded"`, "max_drop_percent", "max_growth_percent")
	excludes(s.Mode == check.Estimate, "count_mode", `count_mode = "estimate", which is for a whole table,`, "sql", "where")
	excludes(c.Guard, "when", `when = "destroy"`, "include_rows", "max_drop_percent", "max_growth_percent", "recheck", "results_at")

	if s.Mode == check.Estimate && s.FailsApply {
		r.fail("count_mode", `an estimate may be far off, so it cannot stop a deploy; set on_unmet = "warn", or use count_mode = "bounded"`)
	}
	if s.Limited() || hasRules(r) || !r.absent(expectedGroups) && !c.Guard || !limitsKnown(r) {
		return
	}
	if c.Guard {
		r.fail("when", "a destroy guard needs a written limit; equal_to = 0 allows the destroy only once there are no rows")
	} else if s.FailsApply && (inUse["sql"] || inUse["where"]) && r.absent("value_column") {
		r.report(s.NeedsLimit())
	}
}

func limitsKnown(r *reader) bool {
	return r.known("split", "max_drop_percent", "max_growth_percent") &&
		!slices.ContainsFunc(check.Operators, func(op check.Operator) bool { return !r.known(op.Argument) })
}

// validateLimits refuses limits that contradict each other.
func validateLimits(r *reader, limits check.Limits) {
	anyNumber := !r.values["value_column"].IsNull()
	switch {
	case len(limits) == 0:
	case anyNumber && !limits.PossibleValue():
		r.fail(limits[0].Argument, "the limits can never be met: no number is %s", limits)
	case !anyNumber && !limits.PossibleCount():
		r.fail(limits[0].Argument, "the limits can never be met: no number of rows is %s", limits)
	}
}

// validateQuery checks sql and gives its text. It warns of a query whose count says nothing.
func validateQuery(r *reader, s *check.Spec) sqltext.Text {
	if s.SQL == "" {
		return sqltext.Text{}
	}
	decided := r.known("value_column", "where", "split", "include_rows") && !hasRules(r)
	offline := *s
	offline.FailsApply = s.FailsApply && decided
	query, err := offline.ValidateQuery()
	r.report(err)
	if warning := s.AlwaysOneRow(query); err == nil && decided && warning != nil {
		r.problems.Warnings = append(r.problems.Warnings, warning)
	}
	return query
}
