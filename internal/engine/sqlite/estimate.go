package sqlite

import (
	"context"

	"terraform-provider-rowcount/internal/engine"
)

// Estimate takes the largest entry, because that of a partial index covers only some rows.
func (d dialect) Estimate(ctx context.Context, run engine.Runner, t engine.Table) (engine.Value, error) {
	v, err := engine.Single(ctx, run, engine.Format("SELECT max(CAST(stat AS INTEGER)) FROM sqlite_stat1 WHERE tbl = %s", engine.Bound(engine.String(t.Name))))
	if engine.FaultOf(err) == engine.MissingTable {
		return engine.Value{}, nil // never analysed
	}
	if err != nil {
		return engine.Value{}, err
	}
	return engine.UnlessFalseZero(ctx, run, d.Quote(t.Name), v)
}
