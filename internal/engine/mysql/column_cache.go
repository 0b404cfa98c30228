package mysql

import (
	"context"
	"slices"
	"strings"
	"sync"

	"terraform-provider-rowcount/internal/engine"
)

// textFlags says of each column, named in lower case, whether it is a TEXT or a BLOB.
type textFlags map[string]bool

// columnCache remembers the columns of each table, for each schema that has been looked at.
type columnCache struct {
	mu      sync.Mutex
	schemas map[string]map[string]textFlags
	checked map[string]bool // the statements, by their names, for which the schemas were read afresh
}

// of gives the columns of the tables that a statement names. If a name in use is not among them, a migration may
// have added it since, so the schemas are read again. It may also be an alias, so that is done once for a statement.
func (cache *columnCache) of(ctx context.Context, w *wire, c code, uses []use) (textFlags, error) {
	cache.mu.Lock()
	defer cache.mu.Unlock()
	if cache.schemas == nil {
		cache.schemas, cache.checked = map[string]map[string]textFlags{}, map[string]bool{}
	}
	columns, err := cache.lookUp(ctx, w, c)
	if err != nil {
		return nil, err
	}
	unknown := slices.ContainsFunc(uses, func(u use) bool {
		_, known := columns[c.at(u.last).name()]
		return !known
	})
	if !unknown || cache.checked[c.names()] {
		return columns, nil
	}
	cache.checked[c.names()] = true
	clear(cache.schemas)
	return cache.lookUp(ctx, w, c)
}

func (cache *columnCache) lookUp(ctx context.Context, w *wire, c code) (textFlags, error) {
	columns := textFlags{}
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
		for column, isText := range tables[token.name()] {
			columns[column] = columns[column] || isText
		}
	}
	return columns, nil
}

func (cache *columnCache) tablesIn(ctx context.Context, w *wire, schema string) (map[string]textFlags, error) {
	if tables, known := cache.schemas[schema]; known {
		return tables, nil
	}
	rows, err := w.rows(ctx, `SELECT lower(table_name), lower(column_name), data_type LIKE '%text' OR data_type LIKE '%blob'
		FROM information_schema.columns WHERE table_schema = coalesce(nullif(?, ''), DATABASE())`, engine.String(schema))
	if err != nil {
		return nil, err
	}
	tables := map[string]textFlags{}
	for _, row := range rows {
		table, column := row[0].Text, row[1].Text
		if tables[table] == nil {
			tables[table] = textFlags{}
		}
		tables[table][column] = row[2].Text == "1"
	}
	cache.schemas[schema] = tables
	return tables, nil
}
