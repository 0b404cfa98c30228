package engine

import (
	"context"

	"terraform-provider-rowcount/internal/sqltext"
)

// Dialect is the SQL that differs between engines. Every engine has all of it. What only some engines have or need
// is in the smaller interfaces below, which callers look for with a type assertion.
type Dialect interface {
	sqltext.Language

	// NameParts is how many dotted parts the name of a table, and of a schema, may have.
	NameParts() (table, schema int)

	// Placeholder stands for the nth bound value, counting from 1.
	Placeholder(n int, v Value) string
	// Limit makes a SELECT return at most n rows.
	Limit(query SQL, n int64) SQL
	// CountIf is an aggregate that counts the rows for which a condition is true.
	CountIf(condition SQL) SQL
	// NotTrue holds where a condition, which is in parentheses, is false or NULL.
	NotTrue(condition SQL) SQL
	// Age is how many seconds the newest value of a column of dates or timestamps lies behind the server's clock.
	// It is an aggregate, and NULL if there is no such value.
	Age(column SQL) SQL
	// ExactText makes a text column compare byte for byte, whatever its collation.
	ExactText(column SQL) SQL
	// Evaluate is an aggregate that makes the server compute a column of a subquery. Without it, a count would
	// hide the errors of the select list.
	Evaluate(column SQL) SQL

	// MaxAggregates is how many aggregates one statement should hold.
	MaxAggregates() int

	// Tables lists one schema or, if that is nil, the schemas that unqualified names are looked up in.
	Tables(ctx context.Context, run Runner, schema []string) (Listing, error)
	// Estimate reads a table's size from statistics. It is Null where there are none.
	Estimate(ctx context.Context, run Runner, t Table) (Value, error)
}

// Planner is a dialect whose counts can share a scan.
type Planner interface {
	// Cost asks the server how it would run a count of one table, whose name is quoted.
	Cost(ctx context.Context, run Runner, table string, count SQL) (Cost, error)
}

// Cost is a planner's view of a count.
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

// Prefilterer is a dialect that drops a row in WHERE much sooner than it passes it through many aggregates.
type Prefilterer interface {
	PrefersPrefilter()
}

// RowEvaluator is a dialect that can Evaluate all columns of a subquery without knowing their names.
type RowEvaluator interface {
	EvaluateRow(alias string) SQL
}

// SubqueryQuirk is a dialect in which a query may lose its OFFSET or ORDER BY when it becomes a subquery.
type SubqueryQuirk interface {
	// SubquerySuffix is what to add to the query so that it keeps its rows, and their order if that is asked for.
	SubquerySuffix(query sqltext.Text, ordered bool) string
}

// SlowLimit is a dialect in which counting under a large LIMIT takes longer than counting everything.
type SlowLimit interface {
	IsSlowLimit(n int64) bool
}

// Unordered is a dialect whose rows come in another order each time, even when a query asks for StableOrder.
type Unordered interface {
	RowsAreUnordered()
}
