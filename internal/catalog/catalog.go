// Package catalog finds the table or column that a user means: the exact spelling, else the one name that
// differs only in letter case.
package catalog

import (
	"context"
	"slices"
	"strings"

	"terraform-provider-rowcount/internal/engine"
)

// Catalog looks names up in one database. It lists each schema once, so it serves one run of one check. It is not
// safe for concurrent use.
type Catalog struct {
	dialect engine.Dialect
	run     engine.Runner
	schemas map[string]listed // by quoted path
}

type listed struct {
	schema *Schema
	err    error
}

// Schema is the tables and views of a schema.
type Schema struct {
	Tables []engine.Table
	Names  *Names
}

// New makes a catalog that asks the server with run.
func New(dialect engine.Dialect, run engine.Runner) *Catalog {
	return &Catalog{dialect: dialect, run: run, schemas: map[string]listed{}}
}

// Schema lists a schema or, if the name is "", the tables that need no schema.
func (c *Catalog) Schema(ctx context.Context, written string) (*Schema, error) {
	if written == "" {
		return c.schema(ctx, nil)
	}
	var schema *Schema
	var err error
	for _, path := range schemaReadings(written, c.dialect) {
		schema, err = c.schema(ctx, path)
		if engine.FaultOf(err) != engine.MissingTable {
			break
		}
	}
	return schema, err
}

func (c *Catalog) schema(ctx context.Context, path []string) (*Schema, error) {
	key := c.dialect.Quote(path...)
	entry, known := c.schemas[key]
	if !known {
		entry.schema, entry.err = c.list(ctx, path)
		c.schemas[key] = entry
	}
	return entry.schema, entry.err
}

func (c *Catalog) list(ctx context.Context, path []string) (*Schema, error) {
	listing, err := c.dialect.Tables(ctx, c.run, path)
	if err != nil {
		return nil, err
	}
	tables := listing.Tables
	if len(path) > 0 {
		found, err := newNames("schema", engine.MissingTable, listing.Schemas).find(path[len(path)-1])
		if err != nil {
			return nil, err
		}
		tables = slices.DeleteFunc(tables, func(t engine.Table) bool {
			return t.Schema != listing.Schemas[found] || (len(path) > 1 && !strings.EqualFold(t.Catalog, path[0]))
		})
	}
	return &Schema{tables, TableNames(tables)}, nil
}

// Table finds a table or view.
func (c *Catalog) Table(ctx context.Context, n Name) (engine.Table, error) {
	var missing error
	for _, path := range n.Readings(c.dialect) {
		table, err := c.tableAt(ctx, path)
		if engine.FaultOf(err) != engine.MissingTable {
			return table, err
		}
		if missing == nil {
			missing = err
		}
	}
	return engine.Table{}, missing
}

func (c *Catalog) tableAt(ctx context.Context, path []string) (engine.Table, error) {
	last := len(path) - 1
	schema, err := c.schema(ctx, path[:last])
	if err != nil {
		return engine.Table{}, err
	}
	found, err := schema.Names.find(path[last])
	if err != nil {
		return engine.Table{}, err
	}
	return schema.Tables[found], nil
}
