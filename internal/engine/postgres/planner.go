package postgres

import (
	"context"
	"encoding/json"
	"slices"

	"terraform-provider-rowcount/internal/engine"
)

type plan struct {
	Type  string  `json:"Node Type"`
	Cost  float64 `json:"Total Cost"`
	Plans []plan
}

func (p plan) scans() bool { return p.Type == "Seq Scan" || slices.ContainsFunc(p.Plans, plan.scans) }

// rowsPerCostUnit is about what the planner's default settings charge for a scan.
const rowsPerCostUnit = 50

func (dialect) Cost(ctx context.Context, run engine.Runner, _ string, count engine.SQL) (engine.Cost, error) {
	text, err := engine.Single(ctx, run, engine.Format("EXPLAIN (FORMAT JSON) %s", count))
	if err != nil {
		return engine.Cost{}, err
	}
	var explained [1]struct{ Plan plan }
	err = json.Unmarshal([]byte(text.Text), &explained)
	return engine.Cost{Scan: explained[0].Plan.scans(), Rows: explained[0].Plan.Cost * rowsPerCostUnit}, err
}
