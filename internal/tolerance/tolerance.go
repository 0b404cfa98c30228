// Package tolerance says how many bad or differing rows are allowed. Rules and comparisons share it.
package tolerance

import (
	"strings"

	"github.com/shopspring/decimal"
)

// Tolerance allows no row unless one of its fields is set. Where both are, both must hold.
type Tolerance struct{ Rows, Percent *decimal.Decimal }

// Allows reports whether so many bad rows are allowed among a total.
func (t Tolerance) Allows(bad, total int64) bool {
	if t == (Tolerance{}) {
		return bad == 0
	}
	n := decimal.NewFromInt(bad)
	return (t.Rows == nil || n.LessThanOrEqual(*t.Rows)) &&
		(t.Percent == nil || n.Shift(2).LessThanOrEqual(t.Percent.Mul(decimal.NewFromInt(total))))
}

func (t Tolerance) String() string {
	var parts []string
	if t.Rows != nil {
		parts = append(parts, t.Rows.String())
	}
	if t.Percent != nil {
		parts = append(parts, t.Percent.String()+"%")
	}
	if parts == nil {
		return "0"
	}
	return strings.Join(parts, " and ")
}
