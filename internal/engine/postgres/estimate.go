package postgres

import (
	"context"

	"terraform-provider-rowcount/internal/engine"
)

// Estimate sums a table and those that inherit from it, as a count would.
func (d dialect) Estimate(ctx context.Context, run engine.Runner, t engine.Table) (engine.Value, error) {
	return engine.Single(ctx, run, engine.Format(`
		WITH RECURSIVE family AS (
			SELECT %s::regclass::oid AS id
			UNION SELECT inhrelid FROM pg_catalog.pg_inherits JOIN family ON inhparent = id)
		SELECT CASE WHEN min(reltuples) >= 0 THEN sum(reltuples::float8)::bigint END
		FROM pg_catalog.pg_class JOIN family ON oid = id WHERE relkind NOT IN ('p', 'v')`,
		engine.Bound(engine.String(d.Quote(t.Schema, t.Name)))))
}
