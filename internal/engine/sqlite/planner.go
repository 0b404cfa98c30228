package sqlite

import (
	"context"
	"fmt"
	"strings"

	"terraform-provider-rowcount/internal/engine"
)

// Cost looks for the table's size itself, as SQLite's plans have no figures.
func (dialect) Cost(ctx context.Context, run engine.Runner, table string, count engine.SQL) (engine.Cost, error) {
	plan, err := run(ctx, engine.Format("EXPLAIN QUERY PLAN %s", count))
	if err != nil || len(plan.Rows) != 1 {
		return engine.Cost{}, err
	}
	if step := plan.Rows[0][3].Text; !strings.HasPrefix(step, "SCAN") || strings.Contains(step, " INDEX ") {
		return engine.Cost{}, nil
	}
	large, err := engine.Single(ctx, run, engine.Raw(fmt.Sprintf("SELECT 1 FROM %s LIMIT 1 OFFSET %d", table, engine.CostlyRows)))
	if err != nil {
		return engine.Cost{}, err
	}
	if large.Kind == engine.Null {
		return engine.Cost{Scan: true}, nil
	}
	return engine.Cost{Scan: true, Rows: engine.CostlyRows}, nil
}
