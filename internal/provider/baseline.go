package provider

import (
	"github.com/shopspring/decimal"

	"terraform-provider-rowcount/internal/tfmodel"
)

// Only a refresh can move the baseline of an assertion that has no changes. But the refresh comes before the plan
// and the apply, which must judge against the baseline that was saved before them. So the refresh leaves that one
// in private state.

// baselinesToMeet are those that an apply judges against, the one from before the refresh first.
//
// The state that an apply is given looks the same whether its own plan refreshed it, or an earlier apply saved it
// and this plan ran with -refresh=false. It cannot tell which of the two baselines is the saved one, so it has to
// meet both.
func baselinesToMeet(c *tfmodel.Config, prior tfmodel.Record, private *privateState) []*decimal.Decimal {
	if !prior.Exists() || private.BaselineBeforeRefresh == nil || !c.UsesBaseline() {
		return currentBaseline(prior)
	}
	return []*decimal.Decimal{private.BaselineBeforeRefresh, prior.Baseline()}
}

func currentBaseline(state tfmodel.Record) []*decimal.Decimal {
	return []*decimal.Decimal{state.Baseline()}
}

// noteBaseline records what a refresh did to the baseline. It does so with no limit on it too, since the edit
// that is about to be planned may add one.
func noteBaseline(before, after *decimal.Decimal, private *privateState) {
	private.BaselineBeforeRefresh = nil
	if before != nil && after != nil && !before.Equal(*after) {
		private.BaselineBeforeRefresh = before
	}
}
