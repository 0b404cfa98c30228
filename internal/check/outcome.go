package check

import (
	"github.com/shopspring/decimal"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/gate"
	"terraform-provider-rowcount/internal/rule"
)

// Outcome is a check's verdict and what it measured. After an error it holds the verdict alone.
type Outcome struct {
	gate.Verdict
	// RowCount is nil when a bounded count stopped early.
	RowCount *int64
	Rows     *engine.Result
	Value    engine.Value
	Groups   []Group
	Branches []BranchCount
	Rules    rule.Outcome
	// NextBaseline is the count or value that a later run's drift is measured from.
	NextBaseline *decimal.Decimal

	// stoppedAt is where a bounded count stopped.
	stoppedAt int64
	// keyColumns are those of group_by.
	keyColumns []engine.Column
}

// Group is one key of group_by.
type Group struct {
	Key    []engine.Value
	Count  int64
	Passed bool
}

// BranchCount is one branch of a split. Rows are indexes into the outcome's rows.
type BranchCount struct {
	Count  int64
	Rows   []int
	Passed bool
}
