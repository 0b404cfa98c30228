package tfmodel

import (
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"golang.org/x/text/unicode/norm"

	"terraform-provider-rowcount/internal/engine"
)

var rawKinds = [...]tftypes.Type{engine.Null: tftypes.String, engine.Text: tftypes.String, engine.Number: tftypes.Number, engine.Bool: tftypes.Bool}

// mostDigits is what Terraform's 512-bit numbers hold.
const mostDigits = 150

// kindOf makes text of a number that Terraform would round.
func kindOf(v engine.Value) engine.Kind {
	if v.Kind == engine.Number && len(v.Text) > mostDigits && len(strings.Trim(v.Text, "-0.")) > mostDigits {
		return engine.Text
	}
	return v.Kind
}

// encodeRows gives each column one type: that of its values, text if they differ, else the declared one.
func encodeRows(result *engine.Result) (names []tftypes.Value, rowType tftypes.Object, rows []tftypes.Value) {
	columns := slices.Clone(result.Header)
	rowType.AttributeTypes = make(map[string]tftypes.Type, len(columns))
	for i := range columns {
		c, seen := &columns[i], false
		for _, row := range result.Rows {
			if kind := kindOf(row[i]); kind != engine.Null && !seen {
				c.Kind, seen = kind, true
			} else if kind != engine.Null && kind != c.Kind {
				c.Kind = engine.Text
			}
		}
		c.Name = normal(c.Name)
		rowType.AttributeTypes[c.Name], names = rawKinds[c.Kind], append(names, str(c.Name))
	}
	rows = make([]tftypes.Value, len(result.Rows))
	for i, row := range result.Rows {
		cells := make(Object, len(columns))
		for j, c := range columns {
			cells[c.Name] = cell(row[j], c.Kind)
		}
		rows[i] = tftypes.NewValue(rowType, cells)
	}
	return names, rowType, rows
}

func cell(v engine.Value, as engine.Kind) tftypes.Value {
	switch {
	case v.Kind == engine.Null:
		return tftypes.NewValue(rawKinds[as], nil)
	case as == engine.Bool:
		return boolean(v.Text == "true")
	case as != engine.Number:
		return str(v.Text)
	}
	if n, ok := v.Int64(); ok {
		return count(&n)
	}
	// A number travels as its shortest decimal, which is much quicker to find at the least precision that is safe.
	f, _, _ := big.ParseFloat(v.Text, 10, uint(min(512, 96+4*len(v.Text))), big.ToNearestEven) // engine.Numeric has vetted it
	return tftypes.NewValue(tftypes.Number, f)
}

// normal is a string as Terraform will store it.
func normal(s string) string { return norm.NFC.String(strings.ToValidUTF8(s, "\uFFFD")) }

func str(s string) tftypes.Value { return tftypes.NewValue(tftypes.String, normal(s)) }

func boolean(b bool) tftypes.Value { return tftypes.NewValue(tftypes.Bool, b) }

func count(n *int64) tftypes.Value {
	if n == nil {
		return tftypes.NewValue(tftypes.Number, nil)
	}
	return tftypes.NewValue(tftypes.Number, new(big.Float).SetInt64(*n))
}

func listOf(element tftypes.Type, values []tftypes.Value) tftypes.Value {
	if values == nil {
		values = []tftypes.Value{}
	}
	return tftypes.NewValue(tftypes.List{ElementType: element}, values)
}

func mapOf(element tftypes.Type, values Object) tftypes.Value {
	return tftypes.NewValue(tftypes.Map{ElementType: element}, values)
}

// same compares as Terraform would. An unknown is the same as nothing. Value.Equal walks by paths, which is
// slow on rows, and tells numbers of different precision apart.
func same(a, b tftypes.Value) bool {
	switch {
	case !a.IsKnown() || !b.IsKnown():
		return false
	case a.IsNull() || b.IsNull():
		return a.IsNull() == b.IsNull()
	case hasFields(a):
		return hasFields(b) && maps.EqualFunc(Fields(a), Fields(b), same)
	case hasElements(a):
		return hasElements(b) && slices.EqualFunc(as[[]tftypes.Value](a), as[[]tftypes.Value](b), same)
	}
	x, _ := scalar(a)
	y, _ := scalar(b)
	return x == y
}
