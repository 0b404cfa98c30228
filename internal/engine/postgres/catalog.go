package postgres

import (
	"context"

	"terraform-provider-rowcount/internal/engine"
)

// Tables reads pg_catalog, because information_schema hides what the role may not read.
func (dialect) Tables(ctx context.Context, run engine.Runner, schema []string) (engine.Listing, error) {
	which := engine.Raw("n.nspname = ANY (pg_catalog.current_schemas(false)) AND (c.oid IS NULL OR pg_catalog.pg_table_is_visible(c.oid))")
	if len(schema) > 0 {
		which = engine.Format("lower(n.nspname::text COLLATE \"default\") = lower(%s)", engine.Bound(engine.String(schema[len(schema)-1])))
	}
	return engine.List(ctx, run, engine.Format(`
		SELECT current_database(), n.nspname, c.relname, CASE WHEN c.relkind IN ('v', 'm') OR c.relispartition AND c.relnamespace = (
			SELECT p.relnamespace FROM pg_catalog.pg_inherits i JOIN pg_catalog.pg_class p ON p.oid = i.inhparent WHERE i.inhrelid = c.oid)
		THEN 'y' END
		FROM pg_catalog.pg_namespace n
		LEFT JOIN pg_catalog.pg_class c ON c.relnamespace = n.oid AND c.relkind IN ('r', 'p', 'f', 'v', 'm')
		WHERE %s ORDER BY array_position(pg_catalog.current_schemas(false), n.nspname)`, which))
}
