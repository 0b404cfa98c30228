package postgres

import (
	"context"

	"terraform-provider-rowcount/internal/engine"
)

// Estimate sums a table and those that inherit from it, as a count would. One that was never analysed has
// reltuples -1, or before PostgreSQL 14 both reltuples and relpages 0; its rows are known only if it has no pages.
func (d dialect) Estimate(ctx context.Context, run engine.Runner, t engine.Table) (engine.Value, error) {
	table := d.Quote(t.Schema, t.Name)
	estimate, err := engine.Single(ctx, run, engine.Format(`
		WITH RECURSIVE family AS (
			SELECT %s::regclass::oid AS id
			UNION SELECT inhrelid FROM pg_catalog.pg_inherits JOIN family ON inhparent = id),
		members AS (
			SELECT CASE
				WHEN reltuples > 0 OR reltuples = 0 AND relpages > 0 THEN reltuples::float8
				WHEN relkind <> 'f' AND pg_catalog.pg_relation_size(id) = 0 THEN 0
			END AS n
			FROM pg_catalog.pg_class c JOIN family ON c.oid = id WHERE relkind NOT IN ('p', 'v'))
		SELECT CASE WHEN count(n) = count(*) THEN sum(n)::bigint END FROM members`,
		engine.Bound(engine.String(table))))
	if err != nil {
		return engine.Value{}, err
	}
	return engine.UnlessFalseZero(ctx, run, table, estimate)
}
