package engine

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Kind is the type of a value, the same on every engine.
type Kind uint8

// The kinds of value, with the form of their Text.
const (
	Null      Kind = iota
	Text           // UTF-8; also the engine's own text for a value of no other kind
	Number         // decimal digits, perhaps with an exponent
	Bool           // true or false
	Date           // 2024-02-29
	Timestamp      // 2024-02-29T10:00:00.5, in no zone
	Instant        // 2024-02-29T04:30:00.5Z
	Time           // 10:00:00.5
	Bytes          // the bytes themselves
	JSON           // the engine's own text
	UUID           // lower case, with dashes
	Bits           // 0101
)

func (k Kind) String() string {
	return [...]string{
		"null", "text", "number", "boolean", "date", "timestamp", "timestamp with a zone", "time", "binary", "JSON", "UUID", "bit string",
	}[k]
}

// IsPointInTime reports the kinds that can be compared with a clock.
func (k Kind) IsPointInTime() bool { return k == Date || k == Timestamp || k == Instant }

// Value is one cell or bound parameter. It is held as text, so that no digit is lost. Two values that mean the same
// may differ here, as 1.5 and 1.50 do; a Normalizer makes them alike.
type Value struct {
	Kind Kind
	Text string
}

// Column describes a column of a result or of a table.
type Column struct {
	Name string
	// Kind is that of its declared type. It is Null for a Loose column that has none.
	Kind Kind
	// Type and Charset are in the engine's own words. Only that engine's package reads them.
	Type, Charset string
	// Loose says that values of any kind may stand in the column, whatever it is declared as.
	Loose bool
	// Padded says that the column is a char(n), whose trailing spaces mean nothing. Width is n, or 0 if not known.
	Padded bool
	Width  int
	// FloatBits is 32 or 64 for a floating-point column.
	FloatBits int
	// Integer says that the column is declared to hold whole numbers.
	Integer bool
	// Fractional says that the engine writes its numbers or times with a fraction. Not every engine sets it.
	Fractional bool
	// Styled says that the column's text may depend on the session's settings, as that of an array of dates does.
	Styled bool
}

// MayHoldText reports a column whose values a collation may take for equal although they differ.
func (c Column) MayHoldText() bool { return c.Kind == Text || c.Loose }

// String is text. Bytes that are not UTF-8 are no text.
func String(s string) Value {
	if !utf8.ValidString(s) {
		return Value{Bytes, s}
	}
	return Value{Text, s}
}

// OfKind is text that has the form of a kind already, unless it is not UTF-8.
func OfKind(kind Kind, s string) Value {
	v := String(s)
	if v.Kind == Text {
		v.Kind = kind
	}
	return v
}

// Binary is bytes.
func Binary(b []byte) Value { return Value{Bytes, string(b)} }

// Boolean is true or false.
func Boolean(b bool) Value { return Value{Bool, strconv.FormatBool(b)} }

// Display is the value as users get it: its Text, or base64 for bytes.
func (v Value) Display() string {
	if v.Kind == Bytes {
		return base64.StdEncoding.EncodeToString([]byte(v.Text))
	}
	return v.Text
}

// Scalar is the value as a driver binds it: bool, int64, or else its text.
func (v Value) Scalar() any {
	if v.Kind == Bool {
		return v.Text == "true"
	}
	if n, ok := v.Int64(); ok {
		return n
	}
	return v.Text
}

// CompareRows orders rows alike on every engine: booleans, then numbers by size, then the rest by their text,
// then null.
func CompareRows(a, b []Value) int { return slices.CompareFunc(a, b, compareValues) }

func compareValues(a, b Value) int {
	if a.Kind != Number || b.Kind != Number {
		return cmp.Or(a.Kind.rank()-b.Kind.rank(), strings.Compare(a.Display(), b.Display()))
	}
	x, xFits := a.Int64()
	y, yFits := b.Int64()
	if xFits && yFits {
		return cmp.Compare(x, y)
	}
	m, _ := a.Decimal()
	n, _ := b.Decimal()
	return m.Cmp(n)
}

func (k Kind) rank() int {
	switch k {
	case Bool:
		return 0
	case Number:
		return 1
	case Null:
		return 3
	default:
		return 2
	}
}
