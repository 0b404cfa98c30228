package tfmodel

import (
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/shopspring/decimal"

	"terraform-provider-rowcount/internal/argument"
)

// Object is the attributes of a configuration, plan or state.
type Object = map[string]tftypes.Value

// as gives the zero value for null and unknown.
func as[T any](v tftypes.Value) (out T) {
	if v.IsKnown() && !v.IsNull() {
		_ = v.As(&out) // Terraform has checked the type against the schema
	}
	return out
}

// Fields opens an object. The map is the value's own, so it must be copied before it is changed.
func Fields(v tftypes.Value) Object { return as[Object](v) }

// Problems are what is wrong with a configuration, each placed at an argument.
type Problems struct{ Errors, Warnings []error }

// reader reads the arguments of one object. What is null or not known yet reads as zero; rules that could be
// misled by that ask with given and absent, which are both false for an unknown.
type reader struct {
	values   Object
	unknown  bool // the whole object
	at       argument.Path
	problems *Problems
}

func (r *reader) child(v tftypes.Value, at argument.Path) *reader {
	return &reader{values: Fields(v), unknown: !v.IsKnown(), at: at, problems: r.problems}
}

func (r *reader) given(name string) bool {
	v := r.values[name]
	return v.IsKnown() && !v.IsNull()
}

func (r *reader) absent(names ...string) bool {
	return !r.unknown && !slices.ContainsFunc(names, func(name string) bool { return !r.values[name].IsNull() })
}

func (r *reader) known(names ...string) bool {
	return !r.unknown && !slices.ContainsFunc(names, func(name string) bool { return !r.values[name].IsFullyKnown() })
}

func (r *reader) fail(name, format string, args ...any) {
	r.report(r.at.With(name).Errorf(format, args...))
}

func (r *reader) report(err error) {
	if err != nil {
		r.problems.Errors = append(r.problems.Errors, err)
	}
}

// raw is text that may be empty.
func (r *reader) raw(name string) string { return as[string](r.values[name]) }

// text refuses the empty string, which is usually a variable that was not filled in.
func (r *reader) text(name string) string {
	s := r.raw(name)
	if r.given(name) && strings.TrimSpace(s) == "" {
		r.fail(name, "%s is empty; give it a value, or null to leave it out", name)
		return ""
	}
	return s
}

func (r *reader) flag(name string) bool { return as[bool](r.values[name]) }

func (r *reader) stringList(name string) (out []string) {
	for _, v := range as[[]tftypes.Value](r.values[name]) {
		if v.IsNull() {
			r.fail(name, "%s holds a null", name)
		}
		out = append(out, as[string](v))
	}
	return out
}

func (r *reader) columns(name string) []string {
	columns := r.stringList(name)
	if !r.known(name) {
		return columns
	}
	seen := map[string]bool{}
	for _, column := range columns {
		if strings.TrimSpace(column) == "" || seen[column] {
			r.fail(name, "%s must name different columns, but %q is empty or repeated", name, column)
		}
		seen[column] = true
	}
	return columns
}

// enum reads one of a few words, in any letter case. It gives "" for anything else.
func enum[T ~string](r *reader, name string, choices []T) T {
	if !r.given(name) {
		return ""
	}
	quoted := make([]string, len(choices))
	for i, choice := range choices {
		if strings.EqualFold(strings.TrimSpace(r.raw(name)), string(choice)) {
			return choice
		}
		quoted[i] = `"` + string(choice) + `"`
	}
	last := len(quoted) - 1
	r.fail(name, "%s must be %s or %s, not %q", name, strings.Join(quoted[:last], ", "), quoted[last], r.raw(name))
	return ""
}

func (r *reader) decimal(name string) *decimal.Decimal {
	if !r.given(name) {
		return nil
	}
	d, err := decimal.NewFromString(numberText(r.values[name]))
	if err != nil {
		r.fail(name, "%s is too large or too small a number", name)
		return nil
	}
	return &d
}

func (r *reader) nonNegativeDecimal(name string) *decimal.Decimal {
	d := r.decimal(name)
	if d != nil && d.IsNegative() {
		r.fail(name, "%s must not be negative", name)
	}
	return d
}

func (r *reader) intAtLeast(name string, least int) int {
	d := r.decimal(name)
	if d == nil {
		return 0
	}
	if !d.IsInteger() || d.LessThan(decimal.NewFromInt(int64(least))) || d.GreaterThan(decimal.NewFromInt(math.MaxInt32)) {
		r.fail(name, "%s must be a whole number from %d to %d, not %s", name, least, math.MaxInt32, d)
		return 0
	}
	return int(d.IntPart())
}

// longestTimeout leaves room to add to a timeout without overflow, and is the most that servers take.
const longestTimeout = 365 * 24 * time.Hour

// duration reads a time to wait.
func (r *reader) duration(name string) time.Duration { return min(r.anyDuration(name), longestTimeout) }

// leadingDays is a unit that Go lacks, and that people write for the age of data.
var leadingDays = regexp.MustCompile(`^\d{1,5}d`)

func (r *reader) anyDuration(name string) time.Duration {
	if !r.given(name) {
		return 0
	}
	written := leadingDays.ReplaceAllStringFunc(strings.ToLower(strings.Join(strings.Fields(r.raw(name)), "")), func(days string) string {
		n, _ := strconv.Atoi(strings.TrimSuffix(days, "d"))
		return strconv.Itoa(24*n) + "h"
	})
	d, err := time.ParseDuration(written)
	if err != nil || d <= 0 {
		r.fail(name, `%s must be a duration above zero with its unit, such as "30s", "5m", "1h30m" or "2d", not %q`, name, r.raw(name))
		return 0
	}
	return d
}

// block is nil if the block is not there.
func (r *reader) block(name string) *reader {
	if r.absent(name) {
		return nil
	}
	return r.child(r.values[name], argument.Path{Block: name})
}

func (r *reader) blocks(name string) (out []*reader) {
	for i, v := range as[[]tftypes.Value](r.values[name]) {
		out = append(out, r.child(v, argument.Nth(name, i)))
	}
	return out
}

// largestExponent, in bits, is beyond any database's numbers; writing out a larger one would take minutes.
const largestExponent = 4096

// numberText is the decimal that Terraform shows for a number, or "" if it is out of range.
func numberText(v tftypes.Value) string {
	f := new(big.Float)
	_ = v.As(&f)
	if exponent := f.MantExp(nil); f.IsInf() || max(exponent, -exponent) > largestExponent {
		return ""
	}
	if n, accuracy := f.Int64(); accuracy == big.Exact {
		return big.NewInt(n).String()
	}
	return f.Text('f', -1)
}
