package tfmodel

import (
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-rowcount/internal/check"
	"terraform-provider-rowcount/internal/engine"
)

var (
	rawGroup = rawType(groupType)
	rawPoll  = rawType(pollType)
)

func encodeCheck(s *check.Spec, o *check.Outcome) Object {
	out := Object{"row_count": count(o.RowCount)}
	if o.Value.Kind != engine.Null {
		out["value"] = cell(o.Value, kindOf(o.Value))
	}
	if s.GroupBy != nil {
		out["groups"] = encodeGroups(s.GroupBy, o.Groups)
	}
	if s.Split != nil {
		counts := Object{}
		for i, b := range o.Branches {
			counts[s.Split[i].Name] = count(&b.Count)
		}
		out["counts"] = mapOf(tftypes.Number, counts)
	}
	if o.Rows == nil {
		return out
	}
	names, rowType, rows := encodeRows(o.Rows)
	out["columns"], out["rows"] = listOf(tftypes.String, names), listOf(rowType, rows)
	if s.Split != nil {
		branches := Object{}
		for i, b := range o.Branches {
			own := make([]tftypes.Value, len(b.Rows))
			for j, row := range b.Rows {
				own[j] = rows[row]
			}
			branches[s.Split[i].Name] = listOf(rowType, own)
		}
		out["split_rows"] = mapOf(tftypes.List{ElementType: rowType}, branches)
	}
	return out
}

func encodeGroups(columns []string, groups []check.Group) tftypes.Value {
	values := make([]tftypes.Value, len(groups))
	for i, g := range groups {
		key := Object{}
		for j, column := range columns {
			key[column] = cell(g.Key[j], engine.Text)
		}
		values[i] = tftypes.NewValue(rawGroup, Object{"key": mapOf(tftypes.String, key), "row_count": count(&g.Count), "passed": boolean(g.Passed)})
	}
	return listOf(rawGroup, values)
}

func encodePolls(polls []Poll) tftypes.Value {
	values := make([]tftypes.Value, len(polls))
	for i, p := range polls {
		values[i] = tftypes.NewValue(rawPoll, Object{"attempt": count(new(int64(i + 1))), "row_count": count(p.RowCount), "passed": boolean(p.Passed)})
	}
	return listOf(rawPoll, values)
}
