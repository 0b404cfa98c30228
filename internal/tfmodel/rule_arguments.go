package tfmodel

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/shopspring/decimal"

	"terraform-provider-rowcount/internal/check"
	"terraform-provider-rowcount/internal/gate"
	"terraform-provider-rowcount/internal/rule"
)

// ruleBlock is a rule block as it is written.
type ruleBlock struct {
	rule.Rule
	column, references, holds          string
	notNull, unique, hasColumns, oneOf []string
	maxAge                             time.Duration
}

var ruleArguments = args[ruleBlock]{
	columnsArg("not_null", "A rule: these columns are never NULL. Each column is a result of its own.", func(b *ruleBlock, v []string) { b.notNull = v }),
	columnsArg("unique", "A rule: no two rows have the same values in all these columns. Each row beyond the first is bad. "+
		"Rows with a NULL in any of them are skipped.", func(b *ruleBlock, v []string) { b.unique = v }),
	newArg("one_of", stringListAttribute("A rule: `column` is NULL or one of these values. Text is compared byte for byte."),
		(*reader).stringList, func(b *ruleBlock, v []string) { b.oneOf = v }),
	textArg("references", "A rule: `column` is NULL or a value of this column, written as `TABLE.COLUMN` or `SCHEMA.TABLE.COLUMN`. "+
		"A table without a schema is in the check's `schema`. Text is compared byte for byte.", func(b *ruleBlock, v string) { b.references = v }),
	textArg("holds", "A rule: this SQL condition is true for each row. A row for which it is NULL is bad too. It takes `variables`, and needs a `name`.",
		func(b *ruleBlock, v string) { b.holds = v }),
	newArg("max_age", stringAttribute("A rule: the newest value of `column` is no older than this by the server's clock, such as `\"6h\"` or `\"2d\"`."),
		(*reader).anyDuration, func(b *ruleBlock, v time.Duration) { b.maxAge = v }),
	columnsArg("has_columns", "A rule: these columns exist.", func(b *ruleBlock, v []string) { b.hasColumns = v }),
	textArg("column", "The column that `one_of`, `references` or `max_age` is about.", func(b *ruleBlock, v string) { b.column = v }),
	textArg("name", "The rule's key in `rules`, and what messages call it. Default: the rule and its columns, such as `not_null(id)`.",
		func(b *ruleBlock, v string) { b.Name = v }),
	nonNegativeArg("tolerance", "How many bad rows are allowed. Default 0.", func(b *ruleBlock, v *decimal.Decimal) { b.Tolerance.Rows = v }),
	nonNegativeArg("tolerance_percent", "How many bad rows are allowed, in percent of all rows. If `tolerance` is set too, both must hold. Default 0.",
		func(b *ruleBlock, v *decimal.Decimal) { b.Tolerance.Percent = v }),
	enumArg("on_unmet", "`\"warn\"` or `\"continue\"` softens the rule, so that it leaves the check's `passed` alone. Default: the check's `on_unmet`.",
		[]gate.Response{gate.Fail, gate.Warn, gate.Continue}, func(b *ruleBlock, v gate.Response) { b.OnUnmet = v }),
}

// The arguments that are rules, and those of them that are about `column`.
var (
	ruleKinds       = []string{"not_null", "unique", "one_of", "references", "holds", "max_age", "has_columns"}
	columnRuleKinds = []string{"one_of", "references", "max_age"}
)

func readRules(blocks []*reader, s *check.Spec) {
	names := map[string]bool{}
	for _, b := range blocks {
		var block ruleBlock
		ruleArguments.read(b, &block)
		kind := validateRule(b)
		b.condition("holds", s.Variables)
		for _, one := range block.rules(b, kind, s.Table.Schema) {
			if b.known("name", "column", kind) && names[normal(one.Name)] {
				b.fail("name", "two rules are named %q; give one of them another name", one.Name)
			}
			names[normal(one.Name)] = true
			s.Rules = append(s.Rules, one)
		}
	}
}

// validateRule gives the kind of the block's one rule, or "" if that is wrong or not known yet.
func validateRule(b *reader) string {
	if b.absent(ruleKinds...) {
		// Terraform points at a block only through one of its attributes.
		b.fail(ruleKinds[0], "this block has no rule; set one of %s", strings.Join(ruleKinds, ", "))
	}
	given := slices.DeleteFunc(slices.Clone(ruleKinds), func(kind string) bool { return !b.given(kind) })
	if len(given) > 1 {
		b.fail(given[1], "a block holds one rule, but this one has %s and %s; give each a block of its own", given[0], given[1])
	}
	if len(given) != 1 {
		return ""
	}
	kind, needsColumn := given[0], slices.Contains(columnRuleKinds, given[0])
	switch {
	case needsColumn && b.absent("column"):
		b.fail(kind, "%s needs column, the column that it is about", kind)
	case !needsColumn && b.given("column"):
		b.fail("column", "column is for one_of, references and max_age; %s names its columns itself", kind)
	case hasElements(b.values[kind]) && len(as[[]tftypes.Value](b.values[kind])) == 0:
		b.fail(kind, "%s is an empty list, which is usually a variable that was not filled in", kind)
	case kind == "holds" && b.absent("name"):
		b.fail(kind, "holds needs a name, which says what the condition means")
	case (kind == "max_age" || kind == "has_columns") && (b.given("tolerance") || b.given("tolerance_percent")):
		b.fail(kind, "%s counts no bad rows, so it takes no tolerance", kind)
	default:
		return kind
	}
	return ""
}

// rules gives one rule, but one for each column of not_null.
func (block ruleBlock) rules(b *reader, kind, schema string) []rule.Rule {
	one := func(test rule.Test, columns ...string) rule.Rule {
		r := block.Rule
		r.At = b.at.With(kind)
		r.Name, r.Test = cmp.Or(r.Name, kind+columnList(columns)), test
		if r.OnUnmet == gate.Fail {
			r.OnUnmet = "" // validateRuleResponses sees to it that the check itself fails
		}
		return r
	}
	switch kind {
	case "not_null":
		rules := make([]rule.Rule, len(block.notNull))
		for i, column := range block.notNull {
			rules[i] = one(rule.NotNull{Column: column}, column)
			if block.Name != "" && len(rules) > 1 {
				rules[i].Name += columnList([]string{column})
			}
		}
		return rules
	case "unique":
		return []rule.Rule{one(rule.Unique{Columns: block.unique}, block.unique...)}
	case "one_of":
		return []rule.Rule{one(rule.OneOf{Column: block.column, Values: block.oneOf}, block.column)}
	case "references":
		parent, err := rule.ParseParent(block.references, schema)
		if block.references != "" {
			b.report(b.at.With(kind).Wrap(err))
		}
		return []rule.Rule{one(rule.References{Column: block.column, Parent: parent}, block.column)}
	case "holds":
		return []rule.Rule{one(rule.Holds{Condition: block.holds})}
	case "max_age":
		return []rule.Rule{one(rule.MaxAge{Column: block.column, Age: block.maxAge}, block.column)}
	case "has_columns":
		return []rule.Rule{one(rule.HasColumns{Columns: block.hasColumns}, block.hasColumns...)}
	}
	return nil
}

func columnList(columns []string) string {
	trimmed := make([]string, len(columns))
	for i, column := range columns {
		trimmed[i] = strings.TrimSpace(column)
	}
	return "(" + strings.Join(trimmed, ", ") + ")"
}

// hasRules also holds for blocks that are wrong, or not known yet.
func hasRules(r *reader) bool {
	return !r.known("rule") || len(as[[]tftypes.Value](r.values["rule"])) > 0
}

// validateRuleResponses refuses a rule that is meant to fail in a check that would only warn.
func validateRuleResponses(r *reader, c *Config) {
	if c.OnUnmet == gate.Fail || !r.known("on_unmet") {
		return
	}
	for _, b := range r.blocks("rule") {
		if strings.EqualFold(strings.TrimSpace(b.raw("on_unmet")), string(gate.Fail)) {
			b.fail("on_unmet", `a rule cannot be stricter than its check, whose on_unmet is %q; set on_unmet = "fail" on the check, `+
				`and soften the other rules`, c.OnUnmet)
		}
	}
}
