package mysql

import (
	"context"

	"terraform-provider-rowcount/internal/engine"
)

func (d dialect) Estimate(ctx context.Context, run engine.Runner, t engine.Table) (engine.Value, error) {
	estimate, err := engine.Single(ctx, run, engine.Format("SELECT table_rows FROM information_schema.tables WHERE table_schema = %s AND table_name = %s",
		engine.Bound(engine.String(t.Schema)), engine.Bound(engine.String(t.Name))))
	if err != nil {
		return engine.Value{}, err
	}
	return engine.UnlessFalseZero(ctx, run, d.Quote(t.Schema, t.Name), estimate)
}
