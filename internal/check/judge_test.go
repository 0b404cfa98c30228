package check

import (
	"testing"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/rule"
)

func TestJudge(t *testing.T) {
	atLeastTwo := Limits{{Operator: atLeast, Value: decimal.NewFromInt(2)}}
	drop := Drift{MaxDrop: new(decimal.NewFromInt(10))}
	rows := func(n int64) *int64 { return &n }
	groups := []Group{{Key: []engine.Value{engine.String("eu")}, Count: 1}, {Key: []engine.Value{{}}, Count: 4}}
	for _, tc := range []struct {
		spec     Spec
		measured Outcome
		passed   bool
		summary  string
	}{
		{Spec{Limits: atLeastTwo}, Outcome{RowCount: rows(1)}, false, " has 1 row; expected at least 2"},
		{Spec{Limits: atLeastTwo}, Outcome{stoppedAt: 2}, true, " has at least 2 rows; expected at least 2"},
		{Spec{Limits: atLeastTwo, Mode: Estimate}, Outcome{RowCount: rows(9)}, true, " has an estimated 9 rows; expected at least 2"},
		{Spec{Limits: atLeastTwo, GroupBy: []string{"r"}}, Outcome{RowCount: rows(5), Groups: groups}, false,
			` has 5 rows in 2 groups; expected at least 2 in each, but r = "eu" has 1 row`},
		{Spec{Drift: drop, GroupBy: []string{"r"}}, Outcome{RowCount: rows(5), Groups: groups}, false,
			" has 5 rows in 2 groups; expected at least 9 (10% below the baseline of 10)"},
		{Spec{Split: []Branch{{Name: "a", Limits: atLeastTwo}, {Name: "b"}}}, Outcome{RowCount: rows(5), Branches: []BranchCount{{Count: 1}, {Count: 4}}}, false,
			" has 5 rows; a has 1 row, expected at least 2; b has 4 rows"},
		{Spec{Limits: atLeastTwo, ValueColumn: "v"}, Outcome{RowCount: rows(1), Value: engine.Int(7)}, true, " has v = 7; expected at least 2"},
		{Spec{Limits: atLeastTwo, ValueColumn: "v", HideValue: true}, Outcome{RowCount: rows(1), Value: engine.Int(1)}, false,
			" has a value for v; expected at least 2"},
	} {
		o, err := tc.spec.judge(tc.measured, tc.spec.totalLimits(new(decimal.NewFromInt(10))))
		require.NoError(t, err)
		assert.Equal(t, tc.summary, o.Summary)
		assert.Equal(t, tc.passed, o.Passed, tc.summary)
	}
}

func TestRulesAndALimitOnADropDoNotPassAnEmptyTable(t *testing.T) {
	percent, zero := new(decimal.NewFromInt(10)), new(decimal.Zero)
	for _, baseline := range []*decimal.Decimal{nil, zero} {
		assert.False(t, (&Spec{Drift: Drift{MaxDrop: percent}}).totalLimits(baseline).metBy(0))
		assert.False(t, (&Spec{Drift: Drift{MaxGrowth: percent}, Rules: make([]rule.Rule, 1)}).totalLimits(baseline).metBy(0))
		assert.True(t, (&Spec{Drift: Drift{MaxDrop: percent}, Limits: Limits{{Operator: atLeast}}}).totalLimits(baseline).metBy(0))
		assert.False(t, (&Spec{Limits: Limits{{Operator: atMost, Value: one}}, Rules: make([]rule.Rule, 1)}).totalLimits(baseline).metBy(0))
		assert.True(t, (&Spec{Limits: Limits{{Operator: atMost}}, Rules: make([]rule.Rule, 1)}).totalLimits(baseline).metBy(0))
		assert.True(t, (&Spec{Drift: Drift{MaxGrowth: percent}}).totalLimits(baseline).metBy(0))
	}
}
