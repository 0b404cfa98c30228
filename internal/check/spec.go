// Package check is what a check means: what it counts, the limits and the outcome.
package check

import (
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"terraform-provider-rowcount/internal/catalog"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/rule"
)

// Mode is how hard a count tries.
type Mode string

// The values of count_mode.
const (
	Exact    Mode = "exact"
	Bounded  Mode = "bounded"
	Estimate Mode = "estimate"
)

// Spec is one check. Arguments that are not set are zero.
type Spec struct {
	Name        string
	Table       catalog.Name
	SQL         string
	Where       string
	Variables   engine.Variables
	ValueColumn string
	GroupBy     []string
	// ExpectedGroups are keys that must be judged even if no row has them. Each has a value for each of GroupBy.
	ExpectedGroups [][]engine.Value
	Split          []Branch
	Rules          []rule.Rule
	Mode           Mode
	Timeout        time.Duration

	Limits Limits
	Drift  Drift
	// FailsApply says that being unmet stops a deploy, which rules out guessing at what the user meant.
	FailsApply bool

	// AllowWarnings makes a server's warning about a converted value a warning, and not an error.
	AllowWarnings bool
	// HideValue keeps the value of ValueColumn out of the summary, which reaches logs and reports.
	HideValue bool

	IncludeRows bool
	MaxRows     int
	// DefaultMaxRows bounds rows, but not groups, where MaxRows is not set. It is for a resource, whose rows
	// Terraform plans slowly.
	DefaultMaxRows int
	ShowRows       int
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

// totalLimits are the written limits, followed by those that come from the baseline or from the default.
func (s *Spec) totalLimits(baseline *decimal.Decimal) Limits {
	if !s.Limited() {
		return defaultLimits
	}
	limits := slices.Concat(s.Limits, s.Drift.limits(baseline))
	// A limit on a drop says nothing without rows to drop from, and rules say nothing of no rows. Both would pass
	// an empty table.
	expectsRows := s.Drift.MaxDrop != nil || len(s.Rules) > 0
	boundedBelow := s.Drift.MaxDrop != nil && baseline != nil && baseline.IsPositive()
	if expectsRows && !boundedBelow && !s.Limits.decideOnNoRows() && s.ValueColumn == "" {
		return slices.Concat(limits, defaultLimits)
	}
	return limits
}
