package engine

import (
	"context"

	"terraform-provider-rowcount/internal/sqltext"
)

// Dialect is the SQL that differs between engines. Every engine has all of it. What only some engines have or need
// is in smaller interfaces, such as Planner and Hasher, which callers look for with a type assertion.
type Dialect interface {
	sqltext.Language

	// NameParts is how many dotted parts the name of a table, and of a schema, may have.
	NameParts() (table, schema int)

	// Placeholder stands for the nth bound value, counting from 1.
	Placeholder(n int, v Value) string
	// Limit makes a SELECT return at most n rows, after it has skipped some.
	Limit(query SQL, n, skipped int64) SQL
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

	// Comparable reads a column so that no part of its meaning is lost on the way, and describes what arrives.
	Comparable(column SQL, c Column) (SQL, Column)
	// MaxAggregates is how many aggregates one statement should hold.
	MaxAggregates() int

	// Tables lists one schema or, if that is nil, the schemas that unqualified names are looked up in.
	Tables(ctx context.Context, run Runner, schema []string) (Listing, error)
	// PrimaryKey names the columns of a table's primary key, in order. It is empty if there is none.
	PrimaryKey(ctx context.Context, run Runner, t Table) ([]string, error)
	// Identify asks the server who it is.
	Identify(ctx context.Context, run Runner) (Identity, error)
	// Estimate reads a table's size from statistics. It is Null where there are none.
	Estimate(ctx context.Context, run Runner, t Table) (Value, error)
}
