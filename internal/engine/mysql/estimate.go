package mysql

import (
	"context"

	"terraform-provider-rowcount/internal/engine"
)

func (dialect) Estimate(ctx context.Context, run engine.Runner, t engine.Table) (engine.Value, error) {
	return engine.Single(ctx, run, engine.Format("SELECT table_rows FROM information_schema.tables WHERE table_schema = %s AND table_name = %s",
		engine.Bound(engine.String(t.Schema)), engine.Bound(engine.String(t.Name))))
}
