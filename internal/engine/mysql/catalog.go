package mysql

import (
	"context"

	"terraform-provider-rowcount/internal/engine"
)

func (dialect) Tables(ctx context.Context, run engine.Runner, schema []string) (engine.Listing, error) {
	which := func(column string) engine.SQL {
		if len(schema) == 0 {
			return engine.Raw(column + " = DATABASE()")
		}
		return engine.Format("lower("+column+") = lower(%s)", engine.Bound(engine.String(schema[len(schema)-1])))
	}
	return engine.List(ctx, run, engine.Format(`
		SELECT '', schema_name, NULL, NULL FROM information_schema.schemata WHERE %s
		UNION ALL
		SELECT '', table_schema, table_name, CASE WHEN table_type IN ('VIEW', 'SYSTEM VIEW', 'SEQUENCE') THEN 'y' END
		FROM information_schema.tables WHERE %s`, which("schema_name"), which("table_schema")))
}
