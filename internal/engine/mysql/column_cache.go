package mysql

import (
	"context"
	"sync"

	"terraform-provider-rowcount/internal/engine"
)

// columnTypes is by the columns' names in lower case.
type columnTypes map[string]typeSet

func (columns columnTypes) add(others columnTypes) {
	for name, types := range others {
		columns[name] |= types
	}
}

// columnCache remembers the columns of each table, for each schema that has been looked at.
type columnCache struct {
	mu      sync.Mutex
	schemas map[string]map[string]columnTypes
	checked map[string]bool // the statements, by their names, for which the schemas were read afresh
}

// numericUses looks the statement's tables up only if their columns' types can matter. If a name is not among the
// columns, a migration may have added it since, so the schemas are read again, once for a statement.
func (cache *columnCache) numericUses(ctx context.Context, w *wire, statement terms) ([]numericUse, error) {
	if len(new(typer).numericUses(statement)) == 0 {
		return nil, nil
	}
	s := scopeOf(statement)
	cache.mu.Lock()
	defer cache.mu.Unlock()
	if cache.schemas == nil {
		cache.schemas, cache.checked = map[string]map[string]columnTypes{}, map[string]bool{}
	}
	for {
		ty, err := cache.typerFor(ctx, w, s)
		if err != nil {
			return nil, err
		}
		uses := ty.numericUses(statement)
		if !ty.missed || cache.checked[statement.names()] {
			return uses, nil
		}
		cache.checked[statement.names()] = true
		clear(cache.schemas)
	}
}

func (cache *columnCache) typerFor(ctx context.Context, w *wire, s scope) (*typer, error) {
	columns := map[tableUse]columnTypes{}
	for _, table := range s.tables {
		tables, err := cache.tablesIn(ctx, w, table.schema)
		if err != nil {
			return nil, err
		}
		columns[table] = tables[table.name]
	}
	return newTyper(s, columns), nil
}

func (cache *columnCache) tablesIn(ctx context.Context, w *wire, schema string) (map[string]columnTypes, error) {
	if tables, known := cache.schemas[schema]; known {
		return tables, nil
	}
	rows, err := w.rows(ctx, `SELECT lower(table_name), lower(column_name), lower(data_type)
		FROM information_schema.columns WHERE table_schema = coalesce(nullif(?, ''), DATABASE())`, engine.String(schema))
	if err != nil {
		return nil, err
	}
	tables := map[string]columnTypes{}
	for _, row := range rows {
		table, column := row[0].Text, row[1].Text
		if tables[table] == nil {
			tables[table] = columnTypes{}
		}
		tables[table][column] = typeOfColumn(row[2].Text)
	}
	cache.schemas[schema] = tables
	return tables, nil
}

func typeOfColumn(dataType string) typeSet {
	switch dataType {
	case "char", "varchar", "tinytext", "text", "mediumtext", "longtext",
		"binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob":
		return textType
	case "tinyint", "smallint", "mediumint", "int", "bigint", "decimal", "float", "double":
		return numberType
	}
	return otherType
}
