package mysql

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"terraform-provider-rowcount/internal/engine"
)

// typeSet is the types that the columns of one name have, since tables can differ.
type typeSet uint8

const (
	textType typeSet = 1 << iota // TEXT or BLOB
	numberType
	otherType
)

// columnTypes is by the columns' names in lower case.
type columnTypes map[string]typeSet

// addAliases gives each alias the types of what it stands for, through any number of subqueries.
func (columns columnTypes) addAliases(aliases map[string][]string) {
	for pending := slices.Collect(maps.Keys(aliases)); len(pending) > 0; pending = pending[1:] {
		name := pending[0]
		for _, alias := range aliases[name] {
			if columns[name]&^columns[alias] != 0 {
				columns[alias] |= columns[name]
				pending = append(pending, alias)
			}
		}
	}
}

// columnCache remembers the columns of each table, for each schema that has been looked at.
type columnCache struct {
	mu      sync.Mutex
	schemas map[string]map[string]columnTypes
	checked map[string]bool // the statements, by their names, for which the schemas were read afresh
}

// of gives the columns of the tables that a statement names. If a name in use is not among them, a migration may
// have added it since, so the schemas are read again. It may also be an alias, so that is done once for a statement.
func (cache *columnCache) of(ctx context.Context, w *wire, c code, uses []use) (columnTypes, error) {
	cache.mu.Lock()
	defer cache.mu.Unlock()
	if cache.schemas == nil {
		cache.schemas, cache.checked = map[string]map[string]columnTypes{}, map[string]bool{}
	}
	columns, err := cache.lookUp(ctx, w, c)
	if err != nil {
		return nil, err
	}
	unknown := slices.ContainsFunc(uses, func(u use) bool { return columns[u.name] == 0 })
	if !unknown || cache.checked[c.names()] {
		return columns, nil
	}
	cache.checked[c.names()] = true
	clear(cache.schemas)
	return cache.lookUp(ctx, w, c)
}

func (cache *columnCache) lookUp(ctx context.Context, w *wire, c code) (columnTypes, error) {
	columns := columnTypes{}
	for i, token := range c {
		qualified := c.at(i - 1).Is(".")
		if token.name() == "" || qualified && !c.at(i-3).Is("from", "join") {
			continue
		}
		schema := "" // the session's
		if qualified {
			schema = strings.Trim(c.at(i-2).Text, "`\"")
		}
		tables, err := cache.tablesIn(ctx, w, schema)
		if err != nil {
			return nil, err
		}
		for column, types := range tables[token.name()] {
			columns[column] |= types
		}
	}
	columns.addAliases(c.aliases())
	return columns, nil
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
	case "tinytext", "text", "mediumtext", "longtext", "tinyblob", "blob", "mediumblob", "longblob":
		return textType
	case "tinyint", "smallint", "mediumint", "int", "bigint", "decimal", "float", "double":
		return numberType
	}
	return otherType
}
