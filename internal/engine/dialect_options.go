package engine

import (
	"context"

	"terraform-provider-rowcount/internal/sqltext"
)

// These are the optional parts of a Dialect.

// Planner is a dialect whose counts can share a scan.
type Planner interface {
	// Cost asks the server how it would run a statement that reads one table, whose name is quoted.
	Cost(ctx context.Context, run Runner, table string, statement SQL) (Cost, error)
}

// Cost is a planner's view of a statement.
type Cost struct {
	Scan bool    // it reads a whole table
	Rows float64 // the work, in about as many rows read
}

// CostlyRows is the work from which a scan takes long enough to wait for company.
const CostlyRows = 100_000

// WhereQuirk is a dialect in which some conditions match other rows in WHERE than they do in CountIf.
type WhereQuirk interface {
	DiffersOutsideWhere(condition sqltext.Text) bool
}

// Describer is a dialect in which "SELECT *" does not tell all about a table's columns.
type Describer interface {
	Describe(ctx context.Context, run Runner, path []string) ([]Column, error)
}

// DistinctCounter is a dialect in which count(DISTINCT ...) can be quicker than a GROUP BY of the same columns.
type DistinctCounter interface {
	// CountDistinct is nil where it would be slower.
	CountDistinct(columns []SQL) SQL
}

// AntiJoiner is a dialect that is far slower at NOT IN with a large subquery than at NOT EXISTS.
type AntiJoiner interface {
	PrefersNotExists()
}

// SilentConverter is a dialect that may compare text with a number by its leading digits, and not warn.
type SilentConverter interface {
	ConvertsSilently()
}

// LongTextQuirk is a dialect that runs a subquery again for each row if it gives long text.
type LongTextQuirk interface {
	// Digest is a short value that is the same only for the same text.
	Digest(text SQL) SQL
}

// Prefilterer is a dialect that drops a row in WHERE much sooner than it passes it through many aggregates.
type Prefilterer interface {
	PrefersPrefilter()
}

// PrivilegeChecker is a dialect whose catalog leaves out what the user may not read.
type PrivilegeChecker interface {
	// CheckSchema is an error unless the user may read every table of a schema.
	CheckSchema(ctx context.Context, run Runner, schema string) error
	// CheckColumns is an error unless the user may read every column of a table.
	CheckColumns(ctx context.Context, run Runner, t Table) error
}

// RowEvaluator is a dialect that can Evaluate all columns of a subquery without knowing their names.
type RowEvaluator interface {
	EvaluateRow(alias string) SQL
}

// SubqueryQuirk is a dialect in which a query cannot always become a subquery as it is.
type SubqueryQuirk interface {
	// SubquerySuffix is what to add to the query so that it keeps its rows, and their order if that is asked for.
	SubquerySuffix(query sqltext.Text, ordered bool) string
	// OutermostHints are the words after SELECT that change no result, and that a subquery may not have.
	OutermostHints() []string
}

// RowNumberQuirk is a dialect in which "row_number() OVER ()" may not follow the order in which the rows come.
type RowNumberQuirk interface {
	// RowNumber does follow it. It is nil on a server where the standard one does.
	RowNumber() SQL
}

// SlowLimit is a dialect in which counting under a large LIMIT takes longer than counting everything.
type SlowLimit interface {
	IsSlowLimit(n int64) bool
}

// Unordered is a dialect whose rows come in another order each time, even when a query asks for StableOrder.
type Unordered interface {
	RowsAreUnordered()
}
