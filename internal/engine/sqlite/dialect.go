package sqlite

import (
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/sqltext"
)

type dialect struct{ sqltext.Lexer }

var _ engine.Planner = dialect{}

func newDialect() dialect { return dialect{sqltext.Lexer{NameQuotes: "\"`[", StringQuotes: `'`}} }

func (dialect) Listings() []string { return []string{"pragma"} }

func (dialect) FoldsToLower() bool { return false }

// HasSideEffects refuses nothing, because no built-in function can write through a read-only connection.
func (dialect) HasSideEffects(string) bool { return false }

func (dialect) NameParts() (table, schema int) { return 2, 1 }

func (dialect) NameFits(string) bool { return true }

func (dialect) Placeholder(int, engine.Value) string { return "?" }

func (dialect) Limit(query engine.SQL, n, skipped int64) engine.SQL {
	return engine.WithLimit(query, n, skipped)
}

func (dialect) CountIf(condition engine.SQL) engine.SQL {
	return engine.Format("count(*) FILTER (WHERE %s)", condition)
}

func (dialect) ExactText(column engine.SQL) engine.SQL {
	return engine.Format("%s COLLATE BINARY", column)
}

func (dialect) Evaluate(column engine.SQL) engine.SQL { return engine.Format("count(%s)", column) }

// MaxAggregates is below the 2,000 columns that a result may have.
func (dialect) MaxAggregates() int { return 1000 }
