package engine

import (
	"math"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"
)

// Int is a whole number.
func Int(n int64) Value { return Value{Number, strconv.FormatInt(n, 10)} }

// Numeric is a number as a server wrote it. NaN and the infinities are text.
func Numeric(s string) Value {
	if s == "" || s[len(s)-1] < '0' || s[len(s)-1] > '9' {
		return String(s)
	}
	return Value{Number, s}
}

// Float is the shortest decimal that gives back the same float of 32 or 64 bits.
func Float(f float64, bits int) Value {
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		return Value{Text, "NaN"}
	case math.IsInf(f, 1):
		return Value{Text, "Infinity"}
	case math.IsInf(f, -1):
		return Value{Text, "-Infinity"}
	case size >= 1e21 || (size > 0 && size < 1e-20):
		return Value{Number, strconv.FormatFloat(f, 'e', -1, bits)}
	}
	return Value{Number, strconv.FormatFloat(f, 'f', -1, bits)}
}

// Int64 reports a number that is written as an integer, and fits.
func (v Value) Int64() (int64, bool) {
	if v.Kind != Number {
		return 0, false
	}
	n, err := strconv.ParseInt(v.Text, 10, 64)
	if err != nil {
		return 0, false
	}
	return n, true
}

// Decimal reports a number, or a boolean as 1 or 0.
func (v Value) Decimal() (decimal.Decimal, bool) {
	if v.Kind != Number && v.Kind != Bool {
		return decimal.Zero, false
	}
	d, err := decimal.NewFromString(Normalizer{}.Normal(v).Text)
	return d, err == nil
}

// numeral is a decimal number taken apart. Its value is whole.fraction times ten to the exponent.
type numeral struct {
	negative        bool
	whole, fraction string
	exponent        int
}

// parseNumeral is written by hand, since it runs for every number of a compared table.
func parseNumeral(s string) (numeral, bool) {
	var n numeral
	if s != "" && (s[0] == '-' || s[0] == '+') {
		n.negative = s[0] == '-'
		s = s[1:]
	}
	n.whole, s = cutDigits(s)
	if s != "" && s[0] == '.' {
		n.fraction, s = cutDigits(s[1:])
	}
	if n.whole == "" && n.fraction == "" {
		return numeral{}, false
	}
	if s == "" {
		return n, true
	}
	exponent, err := strconv.ParseInt(s[1:], 10, 32)
	if err != nil || (s[0] != 'e' && s[0] != 'E') {
		return numeral{}, false
	}
	n.exponent = int(exponent)
	return n, true
}

func cutDigits(s string) (digits, rest string) {
	i := 0
	for i < len(s) && '0' <= s[i] && s[i] <= '9' {
		i++
	}
	return s[:i], s[i:]
}

// mostZeros is how many zeros are written out before an exponent takes their place. It covers every double.
const mostZeros = 400

// normalNumber gives the one text of a number: no plus sign, no zeros that mean nothing, and no exponent within reason.
func normalNumber(s string) (Value, bool) {
	if plain, ok := trimPlain(s); ok {
		return Value{Number, plain}, true
	}
	n, ok := parseNumeral(s)
	if !ok {
		return Value{}, false
	}
	return Value{Number, n.String()}, true
}

// trimPlain is the quick way for a number as servers usually write it, from which only trailing zeros need be taken.
func trimPlain(s string) (string, bool) {
	whole, rest := cutDigits(strings.TrimPrefix(s, "-"))
	if whole == "" || len(s) > mostZeros || whole[0] == '0' && (len(whole) > 1 || s[0] == '-') {
		return "", false
	}
	if rest == "" {
		return s, true
	}
	fraction, after := cutFraction(rest)
	return s[:len(s)-len(rest)+len(fraction)], after == ""
}

func (n numeral) String() string {
	padded := strings.TrimLeft(n.whole+n.fraction, "0")
	digits := strings.TrimRight(padded, "0")
	if digits == "" {
		return "0"
	}
	exponent := n.exponent - len(n.fraction) + len(padded) - len(digits) // of the last digit
	point := len(digits) + exponent
	var text string
	switch {
	case exponent > mostZeros || -point > mostZeros:
		text = digits + "e" + strconv.Itoa(exponent)
	case exponent >= 0:
		text = digits + strings.Repeat("0", exponent)
	case point > 0:
		text = digits[:point] + "." + digits[point:]
	default:
		text = "0." + strings.Repeat("0", -point) + digits
	}
	if n.negative {
		return "-" + text
	}
	return text
}

// narrowed gives a double that is exactly some real as that real. Any other number stays as it is.
func narrowed(v Value) Value {
	f, err := strconv.ParseFloat(v.Text, 64)
	if err != nil || float64(float32(f)) != f {
		return v
	}
	// A long integer may only have been rounded to this double.
	if exact, _ := normalNumber(Float(f, 64).Text); exact != v {
		return v
	}
	short, _ := normalNumber(Float(f, 32).Text)
	return short
}
