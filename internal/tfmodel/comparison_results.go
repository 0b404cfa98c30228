package tfmodel

import (
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-rowcount/internal/compare"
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
})

func encodeSynchronized(l compare.Line) tftypes.Value {
	if l.Validation == compare.None {
		return null(tftypes.Bool)
	}
	return boolean(l.Synchronized)
}
