package tfmodel

import (
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-rowcount/internal/compare"
	"terraform-provider-rowcount/internal/contents"
)

// comparisonResults are what a comparison measured.
var comparisonResults = []result{
	{
		name: "report", kind: lineObject.mapResult, keptAsLastGood: true,
		doc: "The outcome for each table, by its name on the source.",
		encode: func(e *encoding) tftypes.Value {
			return lineObject.encodeMap(e.Comparison.Report, func(l compare.Line) string { return l.Table })
		},
	},
}

var lineObject = objectOf([]field[compare.Line]{
	{"target_table", stringResult, "The table on the target.", func(l compare.Line) tftypes.Value { return str(l.TargetTable) }},
	{"validation", stringResult, "`\"all\"`, `\"partial\"` or `\"none\"`.", func(l compare.Line) tftypes.Value { return str(string(l.Validation)) }},
	{"source_count", numberResult, "The rows on the source. Null for a skipped table.", func(l compare.Line) tftypes.Value { return count(l.Source) }},
	{"target_count", numberResult, "The rows on the target. Null for a skipped or missing table.", func(l compare.Line) tftypes.Value { return count(l.Target) }},
	{"synchronized", boolResult, "Whether the two sides agree. Null for a skipped table.", encodeSynchronized},
	{"missing", numberResult, "The rows that are only on the source. " + differencesDoc, differenceCount(func(d *contents.Differences) int64 { return d.Missing })},
	{"extra", numberResult, "The rows that are only on the target. " + differencesDoc, differenceCount(func(d *contents.Differences) int64 { return d.Extra })},
	{"changed", numberResult, "The rows whose key is on both sides, but whose values differ. " + differencesDoc,
		differenceCount(func(d *contents.Differences) int64 { return d.Changed })},
	{"changed_columns", mapResult(types.NumberType), "For each column of the source that differs, in how many changed rows. " + differencesDoc,
		encodeChangedColumns},
})

const differencesDoc = "Null unless the table's contents were compared to the end."

func differenceCount(get func(*contents.Differences) int64) func(compare.Line) tftypes.Value {
	return func(l compare.Line) tftypes.Value {
		if l.Differences == nil {
			return count(nil)
		}
		return count(new(get(l.Differences)))
	}
}

func encodeChangedColumns(l compare.Line) tftypes.Value {
	if l.Differences == nil {
		return null(tftypes.Map{ElementType: tftypes.Number})
	}
	columns := Object{}
	for name, rows := range l.Differences.ChangedColumns {
		columns[normal(name)] = count(&rows)
	}
	return mapOf(tftypes.Number, columns)
}

func encodeSynchronized(l compare.Line) tftypes.Value {
	if l.Validation == compare.None {
		return null(tftypes.Bool)
	}
	return boolean(l.Synchronized)
}
