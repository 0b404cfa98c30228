// Package rule has the common data tests that need no SQL: not_null, unique, one_of, references, holds, max_age and
// has_columns. Each rule becomes one aggregate, and all of a check's aggregates go into one statement.
package rule

import (
	"context"

	"terraform-provider-rowcount/internal/argument"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/gate"
	"terraform-provider-rowcount/internal/query"
	"terraform-provider-rowcount/internal/tolerance"
)

// Rule is one test of a relation's rows.
type Rule struct {
	Name string
	// At is the rule's argument in its block.
	At        argument.Path
	Test      Test
	Tolerance tolerance.Tolerance
	// OnUnmet is Warn or Continue for a rule that leaves the check's verdict alone, and else empty.
	OnUnmet gate.Response
}

// Test is what a rule asks of the rows.
type Test interface {
	// plan is given a relation that is described.
	plan(ctx context.Context, p planner) (plan, error)
}

// planner is what a test is planned with.
type planner struct {
	*query.Relation
	at argument.Path
	// lookUp says that the server has objected, perhaps to a name as it was written.
	lookUp bool
}

// column finds the column that an argument of the rule names.
func (p planner) column(argumentName, written string) (query.Column, error) {
	column, err := p.Column(written)
	return column, p.at.With(argumentName).Wrap(err)
}

// plan is how a test is measured.
type plan struct {
	// aggregate is nil for a test that the columns alone decide.
	aggregate *query.Aggregate
	// read turns the aggregate's value into a finding.
	read func(engine.Value) (finding, error)
	// show gives a text table of bad rows. It is nil for a test that has none.
	show func(ctx context.Context, rows int) string
}

// finding is what a test found, before any tolerance applies.
type finding struct {
	// badRows is nil for a test that is about no rows in particular. Failed then says how it went.
	badRows *int64
	failed  bool
	// problem says what is bad. It holds no cell, since it reaches state.
	problem string
	// evidence may tell of the data.
	evidence string
}

// countingPlan is the plan of a test whose aggregate is the number of bad rows.
func countingPlan(aggregate query.Aggregate, problem string, show func(context.Context, int) string) plan {
	return plan{aggregate: &aggregate, show: show, read: func(v engine.Value) (finding, error) {
		n, err := query.AsCount(v)
		if err != nil {
			return finding{}, err
		}
		return finding{badRows: &n, problem: problem}, nil
	}}
}

// rowPlan is the plan of a test that each row passes or fails by itself.
func (p planner) rowPlan(isBad engine.SQL, problem string) plan {
	// In CASE, as when it is counted: in a bare WHERE, MySQL takes a zero date for NULL.
	badRows := p.Where(engine.Format("CASE WHEN %s THEN 1 ELSE 0 END = 1", isBad))
	return countingPlan(query.CountIf(isBad), problem, badRows.Show)
}
