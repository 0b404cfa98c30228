package mysql

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/sqltext"
)

const allRows = "18446744073709551615"

func dialect(mariaDB bool, sqlMode string) *engine.Dialect {
	syntax := sqltext.MySQL
	modes := strings.Split(sqlMode, ",")
	if slices.Contains(modes, "ANSI_QUOTES") {
		syntax = syntax.WithANSIQuotes()
	}
	syntax.Backslash = !slices.Contains(modes, "NO_BACKSLASH_ESCAPES")
	d := &engine.Dialect{
		Syntax:      &syntax,
		Placeholder: placeholder,
		CountIf:     engine.Around{Before: "count(CASE WHEN ", After: " THEN 1 END)"},
		ExactKey:    engine.Around{Before: "CAST(", After: " AS BINARY)"},
		Compute:     engine.Around{Before: "max(length(", After: "))"},
		Nested:      nested,
		Tables:      tables,
		Estimate:    estimate,
		Cost:        cost,
		// In WHERE alone, IS NULL also matches a zero date.
		OnlyInWhere: func(t sqltext.Text) bool { return t.Has("is", "null") },
	}
	if mariaDB {
		d.MaxBound = 100_000 // it copies a limited subquery to a temporary table
	}
	return d
}

// placeholder types a number that travels as text; compared as text or as a float it would lose digits.
func placeholder(_ int, v engine.Value) string {
	if _, whole := v.Int64(); whole || v.Kind != engine.Number {
		return "?"
	}
	_, fraction, _ := strings.Cut(v.Text, ".")
	if len(fraction) > 30 || len(v.Text) > 65 {
		return "CAST(? AS DOUBLE)"
	}
	return fmt.Sprintf("CAST(? AS DECIMAL(65,%d))", len(fraction))
}

// nested adds a limit where a subquery without one loses its OFFSET or ORDER BY.
func nested(q sqltext.Text, ordered bool) string {
	switch {
	case q.EndsWithOffset():
		return " FETCH NEXT " + allRows + " ROWS ONLY"
	case ordered && q.HasClause("order", "by") && !q.HasClause("limit") && !q.HasClause("fetch"):
		return " LIMIT " + allRows
	}
	return ""
}

func tables(ctx context.Context, run engine.Runner, schema []string) (engine.Listing, error) {
	which := func(column string) engine.SQL {
		if len(schema) == 0 {
			return engine.Raw(column + " = DATABASE()")
		}
		return engine.Format("lower("+column+") = lower(%s)", engine.Bound(engine.String(schema[len(schema)-1])))
	}
	return engine.List(ctx, run, engine.Format(`
		SELECT '', schema_name, NULL, NULL FROM information_schema.schemata WHERE %s
		UNION ALL
		SELECT '', table_schema, table_name, CASE WHEN table_type IN ('VIEW', 'SYSTEM VIEW', 'SEQUENCE') THEN 'y' END
		FROM information_schema.tables WHERE %s`, which("schema_name"), which("table_schema")))
}

func estimate(ctx context.Context, run engine.Runner, t engine.Table) (engine.Value, error) {
	return engine.Single(ctx, run, engine.Format("SELECT table_rows FROM information_schema.tables WHERE table_schema = %s AND table_name = %s",
		engine.Bound(engine.String(t.Schema)), engine.Bound(engine.String(t.Name))))
}

func cost(ctx context.Context, run engine.Runner, _ string, count engine.SQL) (engine.Cost, error) {
	plan, err := run(ctx, engine.Format("EXPLAIN FORMAT=TRADITIONAL %s", count))
	if err != nil || len(plan.Rows) != 1 {
		return engine.Cost{}, err
	}
	var c engine.Cost
	for i, column := range plan.Header {
		switch cell := plan.Rows[0][i].Text; column.Name {
		case "type":
			c.Scan = cell == "ALL"
		case "rows":
			c.Rows, _ = strconv.ParseFloat(cell, 64) // null when no row need be read
		}
	}
	return c, nil
}
