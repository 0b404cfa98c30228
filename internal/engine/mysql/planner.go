package mysql

import (
	"context"
	"strconv"

	"terraform-provider-rowcount/internal/engine"
)

func (dialect) Cost(ctx context.Context, run engine.Runner, _ string, count engine.SQL) (engine.Cost, error) {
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
