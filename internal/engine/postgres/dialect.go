package postgres

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/sqltext"
)

var standardDialect, backslashDialect = dialect(false), dialect(true)

func dialect(backslash bool) *engine.Dialect {
	syntax := sqltext.Postgres
	syntax.Backslash = backslash
	return &engine.Dialect{
		Syntax:      &syntax,
		Placeholder: func(n int, _ engine.Value) string { return "$" + strconv.Itoa(n) },
		CountIf:     engine.Around{Before: "count(*) FILTER (WHERE ", After: ")"},
		Compute:     engine.Around{Before: "count(", After: ")"},
		WholeRow:    true,
		Tables:      tables,
		Estimate:    estimate,
		Cost:        cost,
	}
}

// tables reads pg_catalog, because information_schema hides what the role may not read.
func tables(ctx context.Context, run engine.Runner, schema []string) (engine.Listing, error) {
	which := engine.Raw("n.nspname = ANY (pg_catalog.current_schemas(false)) AND (c.oid IS NULL OR pg_catalog.pg_table_is_visible(c.oid))")
	if len(schema) > 0 {
		which = engine.Format("lower(n.nspname::text COLLATE \"default\") = lower(%s)", engine.Bound(engine.String(schema[len(schema)-1])))
	}
	return engine.List(ctx, run, engine.Format(`
		SELECT current_database(), n.nspname, c.relname, CASE WHEN c.relkind IN ('v', 'm') OR c.relispartition THEN 'y' END
		FROM pg_catalog.pg_namespace n
		LEFT JOIN pg_catalog.pg_class c ON c.relnamespace = n.oid AND c.relkind IN ('r', 'p', 'f', 'v', 'm')
		WHERE %s ORDER BY array_position(pg_catalog.current_schemas(false), n.nspname)`, which))
}

// estimate sums a table and those that inherit from it, as a count would.
func estimate(ctx context.Context, run engine.Runner, t engine.Table) (engine.Value, error) {
	return engine.Single(ctx, run, engine.Format(`
		WITH RECURSIVE family AS (
			SELECT %s::regclass::oid AS id
			UNION SELECT inhrelid FROM pg_catalog.pg_inherits JOIN family ON inhparent = id)
		SELECT CASE WHEN min(reltuples) >= 0 THEN sum(reltuples::float8)::bigint END
		FROM pg_catalog.pg_class JOIN family ON oid = id WHERE relkind NOT IN ('p', 'v')`,
		engine.Bound(engine.String(sqltext.Postgres.Quote(t.Schema, t.Name)))))
}

type plan struct {
	Type  string  `json:"Node Type"`
	Cost  float64 `json:"Total Cost"`
	Plans []plan
}

func (p plan) scans() bool { return p.Type == "Seq Scan" || slices.ContainsFunc(p.Plans, plan.scans) }

// rowsPerCostUnit is about what the planner's default settings charge for a scan.
const rowsPerCostUnit = 50

func cost(ctx context.Context, run engine.Runner, _ string, count engine.SQL) (engine.Cost, error) {
	text, err := engine.Single(ctx, run, engine.Format("EXPLAIN (FORMAT JSON) %s", count))
	if err != nil {
		return engine.Cost{}, err
	}
	var explained [1]struct{ Plan plan }
	err = json.Unmarshal([]byte(text.Text), &explained)
	return engine.Cost{Scan: explained[0].Plan.scans(), Rows: explained[0].Plan.Cost * rowsPerCostUnit}, err
}
