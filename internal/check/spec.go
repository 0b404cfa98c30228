// Package check is what a check means: what it counts, the limits and the outcome.
package check

import (
	"time"

	"github.com/shopspring/decimal"

	"terraform-provider-rowcount/internal/catalog"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/gate"
)

// Mode is how hard a count tries.
type Mode string

// The values of count_mode.
const (
	Exact    Mode = "exact"
	Bounded  Mode = "bounded"
	Estimate Mode = "estimate"
)

// DefaultMaxRows bounds rows and groups.
const DefaultMaxRows = 10_000

// Spec is one check. Arguments that are not set are zero.
type Spec struct {
	Name        string
	Table       catalog.Name
	SQL         string
	Where       string
	Variables   engine.Variables
	ValueColumn string
	GroupBy     []string
	Split       []Branch
	Mode        Mode
	Timeout     time.Duration

	Limits Limits
	Drift  Drift
	// Blocks says that being unmet stops a deploy, which rules out guessing at what the user meant.
	Blocks bool

	// AllowWarnings makes a server's warning about a converted value a warning, and not an error.
	AllowWarnings bool
	// HideValue keeps the value of ValueColumn out of the summary, which reaches logs and reports.
	HideValue bool

	IncludeRows bool
	MaxRows     int
	ShowRows    int
	// ExactKeys groups byte for byte, so that groups are the same on every engine.
	ExactKeys bool
}

// Branch is one part of a split. Without a Where it takes the rest.
type Branch struct {
	Name   string
	Where  string
	Limits Limits
}

// Limited reports whether a limit is written anywhere in the check.
func (s *Spec) Limited() bool {
	limited := len(s.Limits) > 0 || s.Drift != Drift{}
	for _, b := range s.Split {
		limited = limited || len(b.Limits) > 0
	}
	return limited
}

// Outcome is a check's verdict and what it measured. After an error it holds the verdict alone.
type Outcome struct {
	gate.Verdict
	// RowCount is nil when a bounded count stopped early.
	RowCount *int64
	Rows     *engine.Result
	Value    engine.Value
	Groups   []Group
	Branches []BranchCount
	// Level is the count or value that a later run's drift is measured from.
	Level *decimal.Decimal

	stoppedAt int64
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
