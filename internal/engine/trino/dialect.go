package trino

import (
	"cmp"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/sqltext"
)

type dialect struct {
	sqltext.Lexer
	catalog, schema string // of the session
}

var (
	_ engine.Unordered = dialect{}
	_ engine.Hasher    = dialect{}
)

func newDialect(catalog, schema string) dialect {
	return dialect{sqltext.Lexer{NameQuotes: `"`, StringQuotes: `'`, ReturnEndsLine: true}, catalog, schema}
}

func (dialect) Listings() []string { return []string{"show", "describe", "desc"} }

func (dialect) FoldsToLower() bool { return false }

// HasSideEffects refuses nothing, because Trino's procedures, which do act, cannot stand in a query.
func (dialect) HasSideEffects(string) bool { return false }

func (dialect) NameParts() (table, schema int) { return 3, 2 }

func (dialect) NameFits(string) bool { return true }

// typedPlaceholders has the kinds that Trino does not turn text into by itself.
var typedPlaceholders = map[engine.Kind]string{
	engine.Date:      "CAST(? AS date)",
	engine.Timestamp: "CAST(replace(?, 'T', ' ') AS timestamp(12))",
	engine.Instant:   "from_iso8601_timestamp_nanos(?)",
	engine.Time:      "CAST(? AS time(12))",
	engine.UUID:      "CAST(? AS uuid)",
}

func (dialect) Placeholder(_ int, v engine.Value) string {
	return cmp.Or(typedPlaceholders[v.Kind], "?")
}

func (dialect) Limit(query engine.SQL, n, skipped int64) engine.SQL {
	if skipped > 0 {
		query = engine.Format("%s OFFSET %s", query, engine.Integers([]int64{skipped}))
	}
	return engine.WithLimit(query, n, 0)
}

func (dialect) CountIf(condition engine.SQL) engine.SQL {
	return engine.Format("count_if(%s)", condition)
}

// ExactText changes nothing, because Trino has no collations.
func (dialect) ExactText(column engine.SQL) engine.SQL { return column }

func (dialect) Evaluate(column engine.SQL) engine.SQL { return engine.Format("count(%s)", column) }

func (dialect) RowsAreUnordered() {}

// MaxAggregates keeps the code that Trino generates for a statement within the limits of the JVM.
func (dialect) MaxAggregates() int { return 100 }
