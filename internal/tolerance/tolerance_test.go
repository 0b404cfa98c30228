package tolerance

import (
	"testing"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"
)

func TestAllows(t *testing.T) {
	amount := func(s string) *decimal.Decimal { return new(decimal.RequireFromString(s)) }
	for tolerance, most := range map[Tolerance]int64{
		{}: 0, {Rows: amount("2")}: 2, {Rows: amount("2.9")}: 2, {Percent: amount("0.1")}: 3, {Percent: amount("0.0999")}: 2,
		{Rows: amount("1"), Percent: amount("50")}: 1, {Rows: amount("100"), Percent: amount("0")}: 0,
	} {
		assert.True(t, tolerance.Allows(most, 3000), tolerance)
		assert.False(t, tolerance.Allows(most+1, 3000), tolerance)
	}
	assert.False(t, Tolerance{Percent: amount("100")}.Allows(1, 0))
}
