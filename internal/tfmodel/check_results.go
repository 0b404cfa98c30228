package tfmodel

import (
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-rowcount/internal/check"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/rule"
)

// checkResults are what a check measured.
var checkResults = []result{
	{
		name: "row_count", kind: numberResult,
		doc:    "The number of rows counted. Null if a bounded count stopped early.",
		encode: func(e *encoding) tftypes.Value { return count(e.Check.RowCount) },
	},
	{
		name: "rows", kind: dynamicResult, keptAsLastGood: true,
		doc:     "With `include_rows`: the rows as a list of objects, also when the condition is not met.",
		setWhen: func(c *Config) bool { return c.Check.IncludeRows },
		encode:  func(e *encoding) tftypes.Value { return listOf(e.rows().rowType, e.rows().rows) },
	},
	{
		name: "columns", kind: listResult(types.StringType), keptAsLastGood: true,
		doc:     "With `include_rows`: the names of the columns, in order.",
		setWhen: func(c *Config) bool { return c.Check.IncludeRows },
		encode:  func(e *encoding) tftypes.Value { return listOf(tftypes.String, e.rows().columns) },
	},
	{
		name: "value", kind: dynamicResult, keptAsLastGood: true,
		doc:     "The value of `value_column`.",
		setWhen: func(c *Config) bool { return c.Check.ValueColumn != "" },
		encode:  encodeValue,
	},
	{
		name: "groups", kind: groupObject.listResult, keptAsLastGood: true,
		doc:     "With `group_by`: the groups in key order, null last.",
		setWhen: func(c *Config) bool { return c.Check.GroupBy != nil },
		encode:  encodeGroups,
	},
	{
		name: "counts", kind: mapResult(types.NumberType), keptAsLastGood: true,
		doc:     "With `split`: the count of each branch.",
		setWhen: func(c *Config) bool { return c.Check.Split != nil },
		encode:  encodeBranchCounts,
	},
	{
		name: "split_rows", kind: dynamicResult, keptAsLastGood: true,
		doc:     "With `split` and `include_rows`: the rows of each branch.",
		setWhen: func(c *Config) bool { return c.Check.Split != nil && c.Check.IncludeRows },
		encode:  encodeBranchRows,
	},
	{
		name: "rules", kind: ruleObject.mapResult,
		doc:     "With `rule` blocks: how each rule went, by its name.",
		setWhen: func(c *Config) bool { return c.Check.Rules != nil },
		encode: func(e *encoding) tftypes.Value {
			return ruleObject.encodeMap(e.Check.Rules.Results, func(r rule.Result) string { return r.Name })
		},
	},
}

var ruleObject = objectOf([]field[rule.Result]{
	{"passed", boolResult, "Whether the rule is met, within its tolerance.", func(r rule.Result) tftypes.Value { return boolean(r.Passed) }},
	{"bad_rows", numberResult, "The rows that break the rule. Null for `max_age` and `has_columns`.",
		func(r rule.Result) tftypes.Value { return count(r.BadRows) }},
})

type encodedTable struct {
	columns []tftypes.Value
	rowType tftypes.Object
	rows    []tftypes.Value
}

func (e *encoding) rows() *encodedTable {
	if e.table == nil {
		columns, rowType, rows := encodeRows(e.Check.Rows)
		e.table = &encodedTable{columns, rowType, rows}
	}
	return e.table
}

func encodeValue(e *encoding) tftypes.Value {
	if e.Check.Value.Kind == engine.Null {
		return null(tftypes.DynamicPseudoType)
	}
	return cell(e.Check.Value, kindOf(e.Check.Value))
}

// namedGroup is a group with the names of its key's columns.
type namedGroup struct {
	check.Group
	columns []string
}

var groupObject = objectOf([]field[namedGroup]{
	{"key", mapResult(types.StringType), "Maps each column of `group_by` to its value as text, or to null.", encodeGroupKey},
	{"row_count", numberResult, "The number of rows in the group.", func(g namedGroup) tftypes.Value { return count(&g.Count) }},
	{"passed", boolResult, "Whether the group meets the limits.", func(g namedGroup) tftypes.Value { return boolean(g.Passed) }},
})

func encodeGroups(e *encoding) tftypes.Value {
	groups := make([]namedGroup, len(e.Check.Groups))
	for i, g := range e.Check.Groups {
		groups[i] = namedGroup{g, e.config.Check.GroupBy}
	}
	return groupObject.encodeList(groups)
}

func encodeGroupKey(g namedGroup) tftypes.Value {
	key := make(Object, len(g.columns))
	for i, column := range g.columns {
		key[column] = cell(g.Key[i], engine.Text)
	}
	return mapOf(tftypes.String, key)
}

func encodeBranchCounts(e *encoding) tftypes.Value {
	counts := Object{}
	for i, b := range e.Check.Branches {
		counts[e.config.Check.Split[i].Name] = count(&b.Count)
	}
	return mapOf(tftypes.Number, counts)
}

func encodeBranchRows(e *encoding) tftypes.Value {
	table, branches := e.rows(), Object{}
	for i, b := range e.Check.Branches {
		rows := make([]tftypes.Value, len(b.Rows))
		for j, row := range b.Rows {
			rows[j] = table.rows[row]
		}
		branches[e.config.Check.Split[i].Name] = listOf(table.rowType, rows)
	}
	return mapOf(tftypes.List{ElementType: table.rowType}, branches)
}
