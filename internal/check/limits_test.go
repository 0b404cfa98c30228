package check

import (
	"math/rand/v2"
	"testing"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOperators(t *testing.T) {
	want := map[string]string{"equal_to": "-+-", "not_equal_to": "+-+", "less_than": "+--", "at_most": "++-", "greater_than": "--+", "at_least": "-++"}
	for _, op := range Operators {
		var got []byte
		for _, n := range []string{"0.09999999999999999999", "0.10", "0.10000000000000000001"} {
			met := Limits{{Operator: op, Value: decimal.New(1, -1)}}.Met(decimal.RequireFromString(n))
			got = append(got, map[bool]byte{true: '+', false: '-'}[met])
		}
		assert.Equal(t, want[op.Argument], string(got), op.Argument)
	}
}

func TestLimitsAgainstTryingEveryNumber(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for range 2000 {
		var ls Limits
		for _, i := range r.Perm(len(Operators))[:1+r.IntN(3)] {
			ls = append(ls, Limit{Operator: Operators[i], Value: decimal.New(5*r.Int64N(14)-10, -1)})
		}
		var someCount, someValue bool
		anyRows := true
		for n := range int64(10) {
			someCount = someCount || ls.metBy(n)
			anyRows = anyRows && (n == 0 || ls.metBy(n))
			if bound := ls.certainAt(); n >= bound {
				require.Equal(t, ls.metBy(bound), ls.metBy(n), "%s", ls)
			}
		}
		for n := int64(-30); n < 80; n++ {
			someValue = someValue || ls.Met(decimal.New(n, -1))
		}
		require.Equal(t, someCount, ls.PossibleCount(), "%s", ls)
		require.Equal(t, anyRows, ls.MetByAnyRows(), "%s", ls)
		require.Equal(t, someValue, ls.PossibleValue(), "%s", ls)
	}
}
