package tfmodel

import (
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rowcount/internal/check"
)

// Check defines a check in one of its four forms.
func Check(form Form) *Definition {
	noun, groups := "Check", []Attributes{withLimits(checkArguments), checkResults}
	if form == Resource || form == Action {
		noun = "Assertion"
	}
	if form == Resource {
		groups = append(groups, assertionAttributes)
	}
	return define(form, noun, decodeCheck, Blocks{"split": splitBlock}, groups...)
}

func withLimits(others Attributes) Attributes {
	all := maps.Clone(others)
	for _, op := range check.Operators {
		all[op.Argument] = number("A limit: the count must be " + op.Phrase + " this. Default: none.")
	}
	return all
}

var (
	groupType = objectOf(map[string]attr.Type{"key": types.MapType{ElemType: types.StringType}, "row_count": types.NumberType, "passed": types.BoolType})
	pollType  = objectOf(map[string]attr.Type{"attempt": types.NumberType, "row_count": types.NumberType, "passed": types.BoolType})

	checkArguments = Attributes{
		"database": text("A key of the provider's `databases`. Default: the provider's `url`."),
		"schema":   text("The schema of `table`. Default: the session's."),
		"table": text("A table or view, which may be qualified or quoted unless `schema` is set. The exact spelling wins, " +
			"else the one name that differs only in letter case. Set this or `sql`."),
		"sql":   text("One query, instead of `table`. The rows that it returns are counted."),
		"where": text("A condition on the rows of `table` or `sql`. Default: all rows."),
		"value_column": text("There is at most one row, and the limits apply to this column's value instead of the count. " +
			"No row or NULL is unmet; a boolean is 1 or 0; any other value passes if no limit is written. Default: none."),
		"group_by": texts("Columns. The limits apply to each group's count; with no group at all, to a count of 0. Default: none."),
		"count_mode": text("`\"exact\"` (default); `\"bounded\"`, which stops reading once the outcome is certain; or `\"estimate\"`, " +
			"which reads a whole table's size from statistics and is refused where `on_unmet` is `\"fail\"`."),
		"include_rows": flag("Set `rows` and `columns`. Default false, because state is widely read."),
		"show_rows":    number("Show up to this many of the counted rows when unmet; with `group_by` or `split`, rows of the unmet groups or branches. Default 0, because logs are widely read."),
	}
	splitBlock = schema.ListNestedBlock{
		MarkdownDescription: "Branches, counted in one scan. A row goes to the first that it matches. The check's own limits apply to the total.",
		NestedObject: schema.NestedBlockObject{Attributes: withLimits(Attributes{
			"name":  requiredText("The branch's key in `counts` and `split_rows`."),
			"where": text("The branch's condition. The last branch may leave it out, to take the rest."),
		})},
	}
	checkResults = Attributes{
		"row_count": schema.NumberAttribute{Computed: true, MarkdownDescription: "The rows counted. Null if a bounded count stopped early."},
		"rows":      schema.DynamicAttribute{Computed: true, MarkdownDescription: "With `include_rows`: a list of objects, also when unmet."},
		"columns": schema.ListAttribute{Computed: true, ElementType: types.StringType,
			MarkdownDescription: "With `include_rows`: the names of the columns, in order."},
		"value": schema.DynamicAttribute{Computed: true, MarkdownDescription: "The value of `value_column`."},
		"groups": schema.ListAttribute{Computed: true, ElementType: groupType,
			MarkdownDescription: "With `group_by`: the groups in key order, null last. `key` maps each column to text, or to null."},
		"counts": schema.MapAttribute{Computed: true, ElementType: types.NumberType,
			MarkdownDescription: "With `split`: each branch's count."},
		"split_rows": schema.DynamicAttribute{Computed: true, MarkdownDescription: "With `split` and `include_rows`: each branch's rows."},
		"polls": schema.ListAttribute{Computed: true, ElementType: pollType,
			MarkdownDescription: "With `wait`: the polls of the last wait, counting from 1."},
	}
	assertionAttributes = Attributes{
		"max_drop_percent":   number("A limit: how far the count may fall below `baseline_count`. Default: none."),
		"max_growth_percent": number("A limit: how far the count may rise above `baseline_count`. From 0, any growth is too much. Default: none."),
		"when": text("`\"apply\"` (default), or `\"destroy\"` for a destroy guard, which checks when its own destruction or " +
			"replacement is planned and applied, and at no other time. Changed `triggers` replace a guard."),
		"baseline_count": schema.NumberAttribute{Computed: true,
			MarkdownDescription: "The last passing count, or value of `value_column`. `-replace` accepts a new level."},
		"guarded_database": schema.StringAttribute{Computed: true,
			MarkdownDescription: "For a destroy guard: where its connection led when it was created. It holds no secret."},
	}
)
