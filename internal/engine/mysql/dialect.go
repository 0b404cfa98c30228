package mysql

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/sqltext"
)

// allRows is the largest LIMIT.
const allRows = "18446744073709551615"

type dialect struct {
	language
	mariaDB bool
}

var (
	_ engine.Planner          = dialect{}
	_ engine.WhereQuirk       = dialect{}
	_ engine.SubqueryQuirk    = dialect{}
	_ engine.DistinctCounter  = dialect{}
	_ engine.Prefilterer      = dialect{}
	_ engine.SilentConverter  = dialect{}
	_ engine.PrivilegeChecker = dialect{}
	_ engine.Hasher           = dialect{}
	_ engine.Digester         = dialect{}
	_ engine.LongTextQuirk    = dialect{}
	_ engine.Describer        = dialect{}
	_ engine.SlowLimit        = dialect{}
	_ engine.RowNumberQuirk   = dialect{}
)

func newDialect(mariaDB bool, sqlMode string) dialect { return dialect{newLanguage(sqlMode), mariaDB} }

func (dialect) NameParts() (table, schema int) { return 2, 1 }

// maxNameCharacters holds for tables, and for the columns of a subquery.
const maxNameCharacters = 64

func (language) NameFits(name string) bool { return utf8.RuneCountInString(name) <= maxNameCharacters }

func (dialect) Limit(query engine.SQL, n, skipped int64) engine.SQL {
	return engine.WithLimit(query, n, skipped)
}

func (dialect) CountIf(condition engine.SQL) engine.SQL {
	return engine.Format("count(CASE WHEN %s THEN 1 END)", condition)
}

func (dialect) ExactText(column engine.SQL) engine.SQL {
	return engine.Format("CAST(CONVERT(%s USING utf8mb4) AS BINARY)", column)
}

func (dialect) Evaluate(column engine.SQL) engine.SQL {
	return engine.Format("max(length(%s))", column)
}

// IsSlowLimit holds on MariaDB, which copies a limited subquery to a temporary table.
func (d dialect) IsSlowLimit(n int64) bool { return d.mariaDB && n > 100_000 }

// RowNumber is for MariaDB, which sorts the rows of an empty window by their first column, and ties at random.
func (d dialect) RowNumber() engine.SQL {
	if !d.mariaDB {
		return nil
	}
	return engine.Raw("rownum()")
}

// DiffersOutsideWhere holds for every test for NULL. In WHERE alone, the optimizer rewrites such a test of a
// NOT NULL date so that it also matches the zero date.
func (dialect) DiffersOutsideWhere(condition sqltext.Text) bool {
	return slices.ContainsFunc(condition.Tokens, func(t sqltext.Token) bool { return t.Is("null", "isnull", "unknown") }) ||
		condition.Has("<", "=", ">")
}

// Placeholder types a number that travels as text; compared as text or as a float it would lose digits.
func (d dialect) Placeholder(_ int, v engine.Value) string {
	// Beside a date column, MySQL silently drops such an ending from a bare parameter. In any other form it warns.
	if !d.mariaDB && v.Kind == engine.Text && isDateWithEnding(v.Text) {
		return "CONCAT(?)"
	}
	if _, whole := v.Int64(); whole || v.Kind != engine.Number {
		return "?"
	}
	_, fraction, _ := strings.Cut(v.Text, ".")
	if len(fraction) > 30 || len(v.Text) > 65 {
		return "CAST(? AS DOUBLE)"
	}
	return fmt.Sprintf("CAST(? AS DECIMAL(65,%d))", len(fraction))
}

// isDateWithEnding knows a date that letters follow, as in 2024-01-01T00:00:00Z or 2024-01-01 00:00 EST.
func isDateWithEnding(text string) bool {
	text = strings.TrimSpace(text)
	_, err := time.Parse(time.DateOnly, text[:min(len(text), len(time.DateOnly))])
	last, _ := utf8.DecodeLastRuneInString(text)
	return err == nil && !unicode.IsDigit(last)
}

func (dialect) OutermostHints() []string {
	return []string{"sql_no_cache", "sql_cache", "sql_calc_found_rows", "sql_buffer_result", "high_priority"}
}

// SubquerySuffix adds a limit where a subquery without one loses its OFFSET or ORDER BY.
func (dialect) SubquerySuffix(q sqltext.Text, ordered bool) string {
	switch {
	case q.EndsWithOffset():
		return " FETCH NEXT " + allRows + " ROWS ONLY"
	case ordered && q.HasClause("order", "by") && !q.HasClause("limit") && !q.HasClause("fetch"):
		return " LIMIT " + allRows
	}
	return ""
}

// MaxAggregates is below the 4,096 columns of the temporary table that a subquery may need.
func (dialect) MaxAggregates() int { return 1000 }
