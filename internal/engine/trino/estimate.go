package trino

import (
	"context"
	"math"
	"strconv"

	"terraform-provider-rowcount/internal/engine"
)

func (d dialect) Estimate(ctx context.Context, run engine.Runner, t engine.Table) (engine.Value, error) {
	stats, err := run(ctx, engine.Raw("SHOW STATS FOR "+d.Quote(t.Path()...)))
	if err != nil {
		return engine.Value{}, err
	}
	const columnName, rowCount = 0, 4
	for _, row := range stats.Rows {
		if row[columnName].Kind == engine.Null && row[rowCount].Kind == engine.Number {
			n, err := strconv.ParseFloat(row[rowCount].Text, 64)
			if err != nil {
				return engine.Value{}, err
			}
			return engine.UnlessFalseZero(ctx, run, d.Quote(t.Path()...), engine.Int(int64(math.Round(n))))
		}
	}
	return engine.Value{}, nil
}
