package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shopspring/decimal"
)

// Operator is one of the six limits.
type Operator struct {
	Argument string
	Phrase   string
	holds    func(comparison int) bool
}

var (
	greaterThan = Operator{"greater_than", "more than", func(c int) bool { return c > 0 }}
	atLeast     = Operator{"at_least", "at least", func(c int) bool { return c >= 0 }}
	atMost      = Operator{"at_most", "at most", func(c int) bool { return c <= 0 }}

	// Operators are in the order that a summary names them.
	Operators = []Operator{
		{"equal_to", "exactly", func(c int) bool { return c == 0 }},
		greaterThan,
		atLeast,
		{"less_than", "less than", func(c int) bool { return c < 0 }},
		atMost,
		{"not_equal_to", "other than", func(c int) bool { return c != 0 }},
	}

	defaultLimits = Limits{{Operator: greaterThan}}
	one           = decimal.NewFromInt(1)
)

// Limit is an operator and its number.
type Limit struct {
	Operator
	Value decimal.Decimal
	why   string
}

// Limits must all hold.
type Limits []Limit

// Met reports whether n is within every limit.
func (ls Limits) Met(n decimal.Decimal) bool {
	return !slices.ContainsFunc(ls, func(l Limit) bool { return !l.holds(n.Cmp(l.Value)) })
}

func (ls Limits) metBy(count int64) bool { return ls.Met(decimal.NewFromInt(count)) }

func (ls Limits) String() string {
	phrases := make([]string, len(ls))
	for i, l := range ls {
		phrases[i] = l.Phrase + " " + l.Value.String() + l.why
	}
	return strings.Join(phrases, " and ")
}

// PossibleCount reports whether some count of rows meets the limits.
func (ls Limits) PossibleCount() bool { return slices.ContainsFunc(ls.turningCounts(), ls.Met) }

// decideOnNoRows reports limits whose writer has thought of an empty table: they have a least count, or allow no other.
func (ls Limits) decideOnNoRows() bool {
	hasLeast := slices.ContainsFunc(ls, func(l Limit) bool { return !l.holds(-1) })
	return hasLeast || !slices.Concat(ls, defaultLimits).PossibleCount()
}

// MetByAnyRows reports limits that every count from 1 up meets.
func (ls Limits) MetByAnyRows() bool {
	return !slices.ContainsFunc(append(ls.turningCounts(), one), func(n decimal.Decimal) bool { return n.IsPositive() && !ls.Met(n) })
}

// PossibleValue reports whether some number meets the limits.
func (ls Limits) PossibleValue() bool {
	candidates := []decimal.Decimal{decimal.Zero}
	for _, a := range ls {
		candidates = append(candidates, a.Value.Sub(one), a.Value.Add(one))
		for _, b := range ls {
			candidates = append(candidates, a.Value.Add(b.Value).Mul(decimal.New(5, -1)))
		}
	}
	return slices.ContainsFunc(candidates, ls.Met)
}

// turningCounts holds, in order, every count at which the outcome can differ from that of the count before.
func (ls Limits) turningCounts() []decimal.Decimal {
	counts := []decimal.Decimal{decimal.Zero}
	for _, l := range ls {
		if floor := l.Value.Floor(); !floor.IsNegative() {
			counts = append(counts, floor, floor.Add(one))
		}
	}
	slices.SortFunc(counts, decimal.Decimal.Cmp)
	return counts
}

// certainAt is the count from which more rows change nothing, or 0 if no table is that large.
func (ls Limits) certainAt() int64 {
	counts := ls.turningCounts()
	i := len(counts) - 1
	for i > 0 && ls.Met(counts[i-1]) == ls.Met(counts[i]) {
		i--
	}
	if !counts[i].BigInt().IsInt64() {
		return 0
	}
	return max(counts[i].IntPart(), 1)
}

// Drift limits the change from a baseline, in percent.
type Drift struct{ MaxDrop, MaxGrowth *decimal.Decimal }

func (d Drift) limits(baseline *decimal.Decimal) (ls Limits) {
	add := func(percent *decimal.Decimal, op Operator, sign int64, word string) {
		if percent != nil && baseline != nil {
			change := baseline.Abs().Mul(*percent).Mul(decimal.New(sign, -2))
			ls = append(ls, Limit{op, baseline.Add(change), fmt.Sprintf(" (%s%% %s the baseline of %s)", percent, word, baseline)})
		}
	}
	add(d.MaxDrop, atLeast, -1, "below")
	add(d.MaxGrowth, atMost, 1, "above")
	return ls
}
