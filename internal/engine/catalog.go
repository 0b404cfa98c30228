package engine

import "context"

// Runner runs a small query about tables.
type Runner func(ctx context.Context, query SQL) (Result, error)

// Result is a whole, small result.
type Result struct {
	Header []Column
	Rows   [][]Value
}

// Columns makes a *Result a Sink.
func (r *Result) Columns(c []Column) bool { r.Header = c; return true }

// Row keeps a row.
func (r *Result) Row(row []Value) error { r.Rows = append(r.Rows, row); return nil }

// Warning drops a warning.
func (r *Result) Warning(string) {}

// Listing is what a catalog says of a schema. Names match loosely: the caller picks among them.
type Listing struct {
	Schemas []string
	Tables  []Table
}

// Table is a table or view as the catalog spells it.
type Table struct {
	Catalog, Schema, Name string
	// Derived is true for views and partitions, whose rows are stored or counted elsewhere.
	Derived bool
}

// Cost is a planner's view of a count.
type Cost struct {
	Scan bool    // it reads a whole table
	Rows float64 // the work, in about as many rows read
}

// CostlyRows is the work from which a scan takes long enough to wait for company.
const CostlyRows = 100_000

// List runs a query that yields catalog, schema, name and whether the table is derived ("y").
// A schema with no tables is one row with a null name.
func List(ctx context.Context, run Runner, query SQL) (Listing, error) {
	result, err := run(ctx, query)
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
	return l, err
}

// Single runs a query for one value, which is Null if there is no row.
func Single(ctx context.Context, run Runner, query SQL) (Value, error) {
	result, err := run(ctx, query)
	if err != nil || len(result.Rows) == 0 {
		return Value{}, err
	}
	return result.Rows[0][0], nil
}

// Path is the table's full name in parts.
func (t Table) Path() []string {
	if t.Catalog == "" {
		return []string{t.Schema, t.Name}
	}
	return []string{t.Catalog, t.Schema, t.Name}
}
