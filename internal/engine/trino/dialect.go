package trino

import (
	"context"
	"errors"
	"math"
	"strconv"
	"strings"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/sqltext"
)

func dialect(catalog, schema string) *engine.Dialect {
	return &engine.Dialect{
		Syntax:      &sqltext.Trino,
		Placeholder: func(int, engine.Value) string { return "?" },
		Compute:     engine.Around{Before: "count(", After: ")"},
		Unordered:   true,
		Estimate:    estimate,
		Tables: func(ctx context.Context, run engine.Runner, written []string) (engine.Listing, error) {
			path := []string{catalog, schema}
			copy(path[max(0, 2-len(written)):], written)
			return tables(ctx, run, strings.ToLower(path[0]), strings.ToLower(path[1]))
		},
	}
}

func tables(ctx context.Context, run engine.Runner, catalog, schema string) (engine.Listing, error) {
	if catalog == "" || schema == "" {
		return engine.Listing{}, errors.New("no catalog and schema are given; put them in the URL (/CATALOG/SCHEMA) or in schema")
	}
	in, name := engine.Raw(sqltext.Trino.Quote(catalog, "information_schema")), engine.Bound(engine.String(schema))
	return engine.List(ctx, run, engine.Format(`
		SELECT catalog_name, schema_name, NULL, NULL FROM %s.schemata WHERE schema_name = %s
		UNION ALL
		SELECT table_catalog, table_schema, table_name, CASE WHEN table_type = 'VIEW' THEN 'y' END
		FROM %s.tables WHERE table_schema = %s`, in, name, in, name))
}

func estimate(ctx context.Context, run engine.Runner, t engine.Table) (engine.Value, error) {
	stats, err := run(ctx, engine.Raw("SHOW STATS FOR "+sqltext.Trino.Quote(t.Path()...)))
	const columnName, rowCount = 0, 4
	for _, row := range stats.Rows {
		if row[columnName].Kind == engine.Null && row[rowCount].Kind == engine.Number {
			n, err := strconv.ParseFloat(row[rowCount].Text, 64)
			return engine.Int(int64(math.Round(n))), err
		}
	}
	return engine.Value{}, err
}
