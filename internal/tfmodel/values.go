package tfmodel

import (
	"cmp"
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

// hclKind is the kind as HCL has it, which knows only numbers, booleans and text.
func hclKind(k engine.Kind) engine.Kind {
	if k == engine.Null || k == engine.Number || k == engine.Bool {
		return k
	}
	return engine.Text
}

// kindOf is a value's kind in HCL. It makes text of a number that Terraform would round.
func kindOf(v engine.Value) engine.Kind {
	if v.Kind == engine.Number && len(v.Text) > mostDigits && len(strings.Trim(v.Text, "-0.")) > mostDigits {
		return engine.Text
	}
	return hclKind(v.Kind)
}

// columnKind is that of the column's values, text if they differ, or the declared one if all are null.
func columnKind(result *engine.Result, column int) engine.Kind {
	found := engine.Null
	for _, row := range result.Rows {
		switch kind := kindOf(row[column]); {
		case kind == engine.Null:
		case found == engine.Null:
			found = kind
		case found != kind:
			return engine.Text
		}
	}
	declared := result.Header[column]
	if declared.Loose && declared.Kind == engine.Bool {
		declared.Kind = engine.Number // as SQLite stores it
	}
	return cmp.Or(found, hclKind(declared.Kind))
}

// encodeRows gives each column one type.
func encodeRows(result *engine.Result) (names []tftypes.Value, rowType tftypes.Object, rows []tftypes.Value) {
	columns := slices.Clone(result.Header)
	rowType.AttributeTypes = make(map[string]tftypes.Type, len(columns))
	for i := range columns {
		c := &columns[i]
		c.Kind = columnKind(result, i)
		c.Name = normal(c.Name)
		rowType.AttributeTypes[c.Name] = rawKinds[c.Kind]
		names = append(names, str(c.Name))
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
		return str(v.Display())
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
