package trino

import (
	"context"
	"errors"
	"strings"

	"terraform-provider-rowcount/internal/engine"
)

func (d dialect) Tables(ctx context.Context, run engine.Runner, written []string) (engine.Listing, error) {
	path := []string{d.catalog, d.schema}
	copy(path[max(0, 2-len(written)):], written)
	catalog, schema := strings.ToLower(path[0]), strings.ToLower(path[1])
	if catalog == "" || schema == "" {
		return engine.Listing{}, errors.New("no catalog and schema are given; put them in the URL (/CATALOG/SCHEMA) or in schema")
	}
	in, name := engine.Raw(d.Quote(catalog, "information_schema")), engine.Bound(engine.String(schema))
	return engine.List(ctx, run, engine.Format(`
		SELECT catalog_name, schema_name, NULL, NULL FROM %s.schemata WHERE schema_name = %s
		UNION ALL
		SELECT table_catalog, table_schema, table_name, CASE WHEN table_type = 'VIEW' THEN 'y' END
		FROM %s.tables WHERE table_schema = %s`, in, name, in, name))
}
