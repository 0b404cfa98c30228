package sqlite

import (
	"context"

	"terraform-provider-rowcount/internal/engine"
)

func (dialect) Tables(ctx context.Context, run engine.Runner, _ []string) (engine.Listing, error) {
	return engine.List(ctx, run, engine.Raw(`
		SELECT '', 'main', NULL, NULL
		UNION ALL
		SELECT '', 'main', name, CASE WHEN type IN ('view', 'shadow') THEN 'y' END
		FROM pragma_table_list WHERE schema = 'main' AND name NOT LIKE 'sqlite\_%' ESCAPE '\'`))
}
