package sqlite

import (
	"context"
	"fmt"
	"strings"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/sqltext"
)

var dialect = &engine.Dialect{
	Syntax:      &sqltext.SQLite,
	Placeholder: func(int, engine.Value) string { return "?" },
	CountIf:     engine.Around{Before: "count(*) FILTER (WHERE ", After: ")"},
	ExactKey:    engine.Around{After: " COLLATE BINARY"},
	Tables:      tables,
	Estimate:    estimate,
	Cost:        cost,
}

func tables(ctx context.Context, run engine.Runner, _ []string) (engine.Listing, error) {
	return engine.List(ctx, run, engine.Raw(`
		SELECT '', 'main', NULL, NULL
		UNION ALL
		SELECT '', 'main', name, CASE WHEN type IN ('view', 'shadow') THEN 'y' END
		FROM pragma_table_list WHERE schema = 'main' AND name NOT LIKE 'sqlite\_%' ESCAPE '\'`))
}

// estimate takes the largest entry, because that of a partial index covers only some rows.
func estimate(ctx context.Context, run engine.Runner, t engine.Table) (engine.Value, error) {
	v, err := engine.Single(ctx, run, engine.Format("SELECT max(CAST(stat AS INTEGER)) FROM sqlite_stat1 WHERE tbl = %s", engine.Bound(engine.String(t.Name))))
	if engine.FaultOf(err) == engine.MissingTable {
		return engine.Value{}, nil // never analysed
	}
	return v, err
}

// cost looks for the table's size itself, as SQLite's plans have no figures.
func cost(ctx context.Context, run engine.Runner, table string, count engine.SQL) (engine.Cost, error) {
	plan, err := run(ctx, engine.Format("EXPLAIN QUERY PLAN %s", count))
	if err != nil || len(plan.Rows) != 1 {
		return engine.Cost{}, err
	}
	if step := plan.Rows[0][3].Text; !strings.HasPrefix(step, "SCAN") || strings.Contains(step, " INDEX ") {
		return engine.Cost{}, nil
	}
	large, err := engine.Single(ctx, run, engine.Raw(fmt.Sprintf("SELECT 1 FROM %s LIMIT 1 OFFSET %d", table, engine.CostlyRows)))
	if large.Kind == engine.Null {
		return engine.Cost{Scan: true}, err
	}
	return engine.Cost{Scan: true, Rows: engine.CostlyRows}, nil
}
