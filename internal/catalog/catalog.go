// Package catalog finds the table or column that a user means: the exact spelling, else the one name that
// differs only in letter case.
package catalog

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"terraform-provider-rowcount/internal/connect"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/sqltext"
)

// Name is a table as the user wrote it.
type Name struct{ Schema, Table string }

func (n Name) String() string {
	if n.Schema == "" {
		return strings.TrimSpace(n.Table)
	}
	return strings.TrimSpace(n.Schema) + "." + strings.TrimSpace(n.Table)
}

// Readings are the paths that the name may stand for, the likeliest first.
func (n Name) Readings(dialect engine.Dialect) [][]string {
	var readings [][]string
	if n.Schema == "" {
		split := sqltext.SplitName(n.Table)
		if tableParts, _ := dialect.NameParts(); len(split) > tableParts {
			split = []string{strings.TrimSpace(n.Table)}
		}
		readings = [][]string{split, {n.Table}}
		if len(split) == 1 && split[0] == strings.TrimSpace(n.Table) {
			slices.Reverse(readings)
		}
	}
	for _, schema := range schemaReadings(n.Schema, dialect) {
		for _, table := range spellings(n.Table) {
			readings = append(readings, append(slices.Clone(schema), table))
		}
	}
	return slices.CompactFunc(readings, slices.Equal)
}

func schemaReadings(written string, dialect engine.Dialect) (readings [][]string) {
	_, schemaParts := dialect.NameParts()
	if split := sqltext.SplitName(written); len(split) > 1 && len(split) <= schemaParts {
		return [][]string{split}
	}
	for _, schema := range spellings(written) {
		if schema != "" {
			readings = append(readings, []string{schema})
		}
	}
	return readings
}

// spellings are one name as it stands, and without spaces or quotes around it.
func spellings(written string) []string {
	bare := strings.TrimSpace(written)
	if split := sqltext.SplitName(written); len(split) == 1 {
		bare = split[0]
	}
	return slices.Compact([]string{written, bare})
}

// Catalog looks names up in one database. It lists each schema once, so it serves one run of one check.
type Catalog struct {
	dialect  engine.Dialect
	run      engine.Runner
	listings map[string]engine.Listing
}

// New makes a catalog whose queries have the given timeout.
func New(db *connect.DB, dialect engine.Dialect, timeout time.Duration) *Catalog {
	return &Catalog{dialect: dialect, run: db.Runner(timeout), listings: map[string]engine.Listing{}}
}

// Schema lists the tables and views of a schema, or those that need no schema if it is "".
func (c *Catalog) Schema(ctx context.Context, written string) (tables []engine.Table, err error) {
	if written == "" {
		return c.tables(ctx, nil)
	}
	for _, path := range schemaReadings(written, c.dialect) {
		if tables, err = c.tables(ctx, path); engine.FaultOf(err) != engine.MissingTable {
			break
		}
	}
	return tables, err
}

func (c *Catalog) tables(ctx context.Context, schema []string) ([]engine.Table, error) {
	key := c.dialect.Quote(schema...)
	listing, listed := c.listings[key]
	if !listed {
		var err error
		if listing, err = c.dialect.Tables(ctx, c.run, schema); err != nil {
			return nil, err
		}
		c.listings[key] = listing
	}
	if len(schema) == 0 {
		return listing.Tables, nil
	}
	name, err := pick("schema", engine.MissingTable, schema[len(schema)-1:], listing.Schemas)
	return slices.DeleteFunc(slices.Clone(listing.Tables), func(t engine.Table) bool {
		return t.Schema != name || (len(schema) > 1 && !strings.EqualFold(t.Catalog, schema[0]))
	}), err
}

// Table finds a table or view.
func (c *Catalog) Table(ctx context.Context, n Name) (engine.Table, error) {
	var missing error
	for _, path := range n.Readings(c.dialect) {
		last := len(path) - 1
		tables, err := c.tables(ctx, path[:last])
		if err == nil {
			var t engine.Table
			if t, err = among(tables, path[last]); err == nil {
				return t, nil
			}
		}
		if engine.FaultOf(err) != engine.MissingTable {
			return engine.Table{}, err
		}
		missing = cmp.Or(missing, err)
	}
	return engine.Table{}, missing
}

// among finds a table by its bare name.
func among(tables []engine.Table, name string) (engine.Table, error) {
	if i := slices.IndexFunc(tables, func(t engine.Table) bool { return t.Name == name }); i >= 0 {
		return tables[i], nil
	}
	names := make([]string, len(tables))
	for i, t := range tables {
		names[i] = t.Name
	}
	found, err := pick("table", engine.MissingTable, []string{name}, names)
	if err != nil {
		return engine.Table{}, err
	}
	return tables[slices.Index(names, found)], nil
}

// Column finds a column of a result.
func Column(columns []engine.Column, written string) (int, error) {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.Name
	}
	name, err := pick("column", engine.MissingColumn, spellings(written), names)
	if err != nil {
		return 0, err
	}
	i := slices.Index(names, name)
	if slices.Contains(names[i+1:], name) {
		return 0, engine.Errorf(engine.Failed, "two columns are named %q; give one an alias", name)
	}
	return i, nil
}
