package engine

import (
	"context"
	"errors"
	"io/fs"
	"os"
)

// Listing is what a catalog says of a schema. Names match loosely: the caller picks among them.
type Listing struct {
	Schemas []string
	Tables  []Table
}

// Table is a table or view as the catalog spells it.
type Table struct {
	Catalog, Schema, Name string
	// Derived is true for a view, and for a partition of a table in the same schema. Their rows are counted elsewhere.
	Derived bool
}

// List runs a query that yields catalog, schema, name and whether the table is derived ("y").
// A schema with no tables is one row with a null name.
func List(ctx context.Context, run Runner, query SQL) (Listing, error) {
	result, err := run(ctx, query)
	if err != nil {
		return Listing{}, err
	}
	var l Listing
	seen := map[string]bool{}
	for _, row := range result.Rows {
		if schema := row[1].Text; !seen[schema] {
			seen[schema] = true
			l.Schemas = append(l.Schemas, schema)
		}
		if row[2].Kind != Null {
			l.Tables = append(l.Tables, Table{Catalog: row[0].Text, Schema: row[1].Text, Name: row[2].Text, Derived: row[3].Text == "y"})
		}
	}
	return l, nil
}

// Path is the table's full name in parts.
func (t Table) Path() []string {
	if t.Catalog == "" {
		return []string{t.Schema, t.Name}
	}
	return []string{t.Catalog, t.Schema, t.Name}
}

// Identity tells one running server, or one file, from every other, however it was reached. A replica and a
// restored snapshot have identities of their own.
type Identity struct {
	Server string
	File   fs.FileInfo
}

// Is reports the same server or file.
func (i Identity) Is(other Identity) bool {
	if i.File != nil && other.File != nil {
		return os.SameFile(i.File, other.File)
	}
	return i.Server != "" && i.Server == other.Server
}

// ServerIdentity runs a query for one text that no other server gives.
func ServerIdentity(ctx context.Context, run Runner, query string) (Identity, error) {
	v, err := Single(ctx, run, Raw(query))
	if err != nil {
		return Identity{}, err
	}
	if v.Text == "" {
		return Identity{}, errors.New("the server's answer was empty")
	}
	return Identity{Server: v.Text}, nil
}
