package tfmodel

import (
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"terraform-provider-rowcount/internal/argument"
	"terraform-provider-rowcount/internal/check"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/gate"
)

// checkArguments say what a check measures, and what it expects.
var checkArguments = slices.Concat(args[check.Spec]{
	variablesArg(func(s *check.Spec, v engine.Variables) { s.Variables = v }),
	textArg("schema", "The schema of `table`. Default: the session's.", func(s *check.Spec, v string) { s.Table.Schema = v }),
	textArg("table", "The table or view to count. It may be qualified or quoted, unless `schema` is set. If no table has exactly this name, "+
		"the one that differs only in letter case is used. Set either this or `sql`.",
		func(s *check.Spec, v string) { s.Table.Table = v }),
	textArg("sql", "One query, instead of `table`. The rows that it returns are counted.", func(s *check.Spec, v string) { s.SQL = v }),
	textArg("where", "A SQL condition on the rows of `table` or `sql`. Default: all rows.", func(s *check.Spec, v string) { s.Where = v }),
	textArg("value_column", "Apply the limits to the value of this column instead of the count. There must be at most one row. "+
		"No row, or NULL, does not pass. A boolean is 1 or 0. A value that is not a number passes if no limit is written. Default: none.",
		func(s *check.Spec, v string) { s.ValueColumn = v }),
	columnsArg("group_by", "Columns to group by. The limits apply to the count of each group, or to a count of 0 if there is no group. Default: none.",
		func(s *check.Spec, v []string) { s.GroupBy = v }),
	expectedGroupsArg,
	enumArg("count_mode", "`\"exact\"` (default) counts every row. `\"bounded\"` stops reading once the outcome is certain. `\"estimate\"` "+
		"reads the size of a whole table from statistics, and is refused where `on_unmet` is `\"fail\"`.",
		[]check.Mode{check.Exact, check.Bounded, check.Estimate}, func(s *check.Spec, v check.Mode) { s.Mode = v }),
	nonNegativeArg("max_drop_percent", "A limit: how far the count may fall below `baseline_count`. Default: none.",
		func(s *check.Spec, v *decimal.Decimal) { s.Drift.MaxDrop = v }).onResource(),
	nonNegativeArg("max_growth_percent", "A limit: how far the count may rise above `baseline_count`. From 0, any growth is too much. Default: none.",
		func(s *check.Spec, v *decimal.Decimal) { s.Drift.MaxGrowth = v }).onResource(),
	boolArg("include_rows", "Return the rows in `rows`, and their column names in `columns`. Default false, because many people can read state.",
		func(s *check.Spec, v bool) { s.IncludeRows = v }),
	intArg("max_rows", "More rows or groups than this are an error, never a shorter list. Default 10000, but 2000 for the rows "+
		"of a resource, because Terraform is slow to plan more.",
		1, func(s *check.Spec, v int) { s.MaxRows = v }),
	intArg("show_rows", "When it is not met, show up to this many of the counted rows in the message. With `group_by` or `split`, they are rows "+
		"of the groups or branches that did not pass. With rules, this many bad rows are shown for each. Default 0, because many people can read logs.",
		0, func(s *check.Spec, v int) { s.ShowRows = v }),
	allowWarningsArg(func(s *check.Spec, v bool) { s.AllowWarnings = v }),
	timeoutArg(func(s *check.Spec, v time.Duration) { s.Timeout = v }),
	repeatedBlock("split", "Up to 2000 branches that are counted in one scan. A row goes to the first branch that it matches. The check's own limits apply to the total.",
		branchArguments, readSplit),
	repeatedBlock("rule", "A test of the rows that needs no SQL. Each block holds one rule, and the rules of a check share one scan.",
		ruleArguments, readRules),
	// The provider picks the database, so decodeCheck stores its key in the Config.
	textArg("database", databaseDoc, func(*check.Spec, string) {}),
}, limitArgs(func(s *check.Spec) *check.Limits { return &s.Limits }))

var branchArguments = slices.Concat(args[check.Branch]{
	requiredTextArg("name", "The branch's key in `counts` and `split_rows`.", func(b *check.Branch, v string) { b.Name = v }),
	textArg("where", "The branch's condition. The last branch may leave it out, to take the rest.", func(b *check.Branch, v string) { b.Where = v }),
}, limitArgs(func(b *check.Branch) *check.Limits { return &b.Limits }))

// limitArgs are equal_to, at_least and the other operators.
func limitArgs[T any](limitsOf func(*T) *check.Limits) (list args[T]) {
	for _, op := range check.Operators {
		attribute := numberAttribute("A limit: the count must be " + op.Phrase + " this. Default: none.")
		list = append(list, newArg(op.Argument, attribute, (*reader).decimal, func(into *T, value *decimal.Decimal) {
			if value != nil {
				limits := limitsOf(into)
				*limits = append(*limits, check.Limit{Operator: op, Value: *value})
			}
		}))
	}
	return list
}

func decodeCheck(r *reader, c *Config) {
	s := &check.Spec{Mode: check.Exact}
	checkArguments.read(r, s)
	c.Check = s
	c.Databases = []DatabaseKey{{r.raw("database"), argument.Named("database")}}
	c.defaultOnUnmet(r, s.Limited() || hasRules(r) || c.Wait != nil)
	s.FailsApply = c.OnUnmet == gate.Fail

	validateLimits(r, s.Limits)
	validateCheck(r, c)
	validateGroupLimits(r, s)
	validateRuleResponses(r, c)
	where := r.condition("where", s.Variables)
	c.nameCheck(validateQuery(r, s), where)
}

// mostBranches is where Terraform itself becomes slow: its time grows with the square of a resource's blocks.
const mostBranches = 2000

func readSplit(blocks []*reader, s *check.Spec) {
	if len(blocks) > mostBranches {
		blocks[mostBranches].fail("name", "a split takes at most %d branches, but this one has %d; count by a column with group_by instead",
			mostBranches, len(blocks))
	}
	names := map[string]bool{}
	for i, b := range blocks {
		var branch check.Branch
		branchArguments.read(b, &branch)
		validateLimits(b, branch.Limits)
		b.condition("where", s.Variables)
		if b.given("name") && names[branch.Name] {
			b.fail("name", "two branches of the split are named %q", branch.Name)
		}
		if b.absent("where") && i < len(blocks)-1 {
			b.fail("name", "branch %q has no where, so it takes all the rest and must be the last", branch.Name)
		}
		names[branch.Name] = true
		s.Split = append(s.Split, branch)
	}
}
