package tfmodel

import (
	"slices"

	"terraform-provider-rowcount/internal/check"
)

// checkRules refuses arguments that make no sense together.
func checkRules(r *reader, s *check.Spec, g *Gate) {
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
		"recheck": g.OnChange, "results_at": r.given("results_at") && g.EarlyResults,
	}
	excludes := func(applies bool, at, written string, others ...string) {
		if i := slices.IndexFunc(others, func(name string) bool { return inUse[name] }); applies && i >= 0 {
			r.fail(at, "%s cannot be used together with %s", written, others[i])
		}
	}
	excludes(inUse["value_column"], "value_column", "value_column", "group_by", "split")
	excludes(inUse["group_by"], "group_by", "group_by", "split")
	excludes(s.Mode != check.Exact, "count_mode", `count_mode = "`+string(s.Mode)+`"`, "value_column", "group_by", "split", "include_rows")
	excludes(s.Mode == check.Bounded, "count_mode", `count_mode = "bounded"`, "max_drop_percent", "max_growth_percent")
	excludes(s.Mode == check.Estimate, "count_mode", `count_mode = "estimate", which is for a whole table,`, "sql", "where")
	excludes(g.Guard, "when", `when = "destroy"`, "include_rows", "max_drop_percent", "max_growth_percent", "recheck", "results_at")

	if s.Mode == check.Estimate && s.Blocks {
		r.fail("count_mode", `an estimate may be far off, so it cannot stop a deploy; set on_unmet = "warn", or use count_mode = "bounded"`)
	}
	if s.Limited() || !limitsKnown(r) {
		return
	}
	if g.Guard {
		r.fail("when", "a destroy guard needs a written limit; equal_to = 0 allows the destroy only once there are no rows")
	} else if s.Blocks && (inUse["sql"] || inUse["where"]) && r.absent("value_column") {
		r.report(s.NeedsLimit())
	}
}

func limitsKnown(r *reader) bool {
	return r.known("split", "max_drop_percent", "max_growth_percent") &&
		!slices.ContainsFunc(check.Operators, func(op check.Operator) bool { return !r.known(op.Argument) })
}
