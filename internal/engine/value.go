package engine

import (
	"encoding/base64"
	"math"
	"regexp"
	"strconv"
	"time"
	"unicode/utf8"
)

// Kind is the type of a value, as far as HCL tells types apart.
type Kind uint8

// The kinds of value.
const (
	Null Kind = iota
	Text
	Number
	Bool
)

// Value is one cell or bound parameter. Numbers are decimal text, so no digit is lost.
type Value struct {
	Kind Kind
	Text string
}

// Column describes a result's column.
type Column struct {
	Name   string
	Kind   Kind // by its declared type
	Padded bool // char(n): trailing spaces mean nothing
}

// Layouts of dates and times as users get them.
const (
	DateLayout      = time.DateOnly
	TimestampLayout = "2006-01-02T15:04:05.999999999"
)

// String is text. Terraform carries only UTF-8, so other bytes are treated as binary.
func String(s string) Value {
	if !utf8.ValidString(s) {
		return Binary([]byte(s))
	}
	return Value{Text, s}
}

// Binary is bytes, as base64.
func Binary(b []byte) Value { return Value{Text, base64.StdEncoding.EncodeToString(b)} }

// Int is a whole number.
func Int(n int64) Value { return Value{Number, strconv.FormatInt(n, 10)} }

// Boolean is true or false.
func Boolean(b bool) Value { return Value{Bool, strconv.FormatBool(b)} }

// Instant is a timestamp with a zone.
func Instant(t time.Time) Value { return Value{Text, t.UTC().Format(time.RFC3339Nano)} }

var numeral = regexp.MustCompile(`^-?\d+(\.\d+)?([eE][-+]?\d+)?$`)

// Numeric is a number as a server wrote it. NaN and the infinities are text.
func Numeric(s string) Value {
	if !numeral.MatchString(s) {
		return String(s)
	}
	return Value{Number, s}
}

// Float is the shortest decimal that gives back the same float of 32 or 64 bits.
func Float(f float64, bits int) Value {
	switch {
	case math.IsInf(f, 1):
		return Value{Text, "Infinity"}
	case math.IsInf(f, -1):
		return Value{Text, "-Infinity"}
	}
	if size := math.Abs(f); size >= 1e21 || (size > 0 && size < 1e-20) {
		return Numeric(strconv.FormatFloat(f, 'e', -1, bits))
	}
	return Numeric(strconv.FormatFloat(f, 'f', -1, bits))
}

// Int64 reports a number that fits.
func (v Value) Int64() (int64, bool) {
	n, err := strconv.ParseInt(v.Text, 10, 64)
	return n, err == nil && v.Kind == Number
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
