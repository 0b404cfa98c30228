package rule

import (
	"context"
	"fmt"
	"strings"

	"terraform-provider-rowcount/internal/catalog"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/query"
	"terraform-provider-rowcount/internal/sqltext"
)

// References finds the rows whose value is neither NULL nor in a column of another table.
type References struct {
	Column string
	Parent Parent
}

// Parent is a referenced column.
type Parent struct {
	Table  catalog.Name
	Column string
}

// ParseParent reads [SCHEMA.]TABLE.COLUMN. A table without a schema is in the given one, which may be "".
func ParseParent(written, schema string) (Parent, error) {
	parts := sqltext.SplitName(written)
	if len(parts) < 2 {
		return Parent{}, fmt.Errorf(`references must name a table and its column, such as "customers.id", not %q`, written)
	}
	last := len(parts) - 1
	table := make([]string, last)
	for i, part := range parts[:last] {
		table[i] = sqltext.QuoteName(part)
	}
	if last > 1 {
		schema = ""
	}
	return Parent{catalog.Name{Schema: schema, Table: strings.Join(table, ".")}, parts[last]}, nil
}

func (t References) plan(ctx context.Context, p planner) (plan, error) {
	column, err := p.column("column", t.Column)
	if err != nil {
		return plan{}, err
	}
	keys, err := t.Parent.keys(ctx, p, column)
	if err != nil {
		return plan{}, p.at.With("references").Errorf("%w", err) // also in place of the check's own table
	}
	problem := fmt.Sprintf("%s is not in %s", column.Name, t.Parent)
	value := p.asKey(column.SQL, column)
	if _, ok := p.Dialect().(engine.AntiJoiner); ok {
		orphans := p.Where(engine.Format("%s IS NOT NULL AND NOT EXISTS (SELECT 1 FROM (%s) rowcount_parent WHERE rowcount_key = %s)",
			column.SQL, keys, value))
		return countingPlan(orphans.Apart(engine.Raw("count(*)")), problem, orphans.Show), nil
	}
	// NULL NOT IN an empty list is true.
	return p.rowPlan(engine.Format("(%s IS NOT NULL AND %s NOT IN (%s))", column.SQL, value, keys), problem), nil
}

// asKey is a column of either table as it is compared. Text is compared byte for byte, so that the numbers are the
// same on every engine.
func (p planner) asKey(column engine.SQL, child query.Column) engine.SQL {
	if !child.MayHoldText() {
		return column
	}
	exact := p.Dialect().ExactText(column)
	if quirk, ok := p.Dialect().(engine.LongTextQuirk); ok {
		return quirk.Digest(exact)
	}
	return exact
}

func (p Parent) String() string {
	return strings.Join(append(sqltext.SplitName(p.Table.Table), p.Column), ".")
}

// keys selects the column's values as rowcount_key. It leaves out NULL, with which NOT IN is never true.
func (p Parent) keys(ctx context.Context, from planner, child query.Column) (engine.SQL, error) {
	table, err := from.Other(ctx, p.Table)
	if err == nil && from.lookUp {
		table, err = table.LookedUp(ctx)
	}
	_, convertsSilently := from.Dialect().(engine.SilentConverter)
	if err == nil && (from.lookUp || convertsSilently) {
		table, err = table.Described(ctx)
	}
	if err != nil {
		return nil, err
	}
	key, err := table.Column(p.Column)
	if err != nil {
		return nil, fmt.Errorf("in the referenced table, %w", err)
	}
	if convertsSilently && (child.Kind == engine.Number) != (key.Kind == engine.Number) {
		return nil, fmt.Errorf("%s holds %s values, but %s holds %s values; cast one of them in sql", child.Name, child.Kind, p, key.Kind)
	}
	selection := query.Selection{Columns: []engine.SQL{engine.Format("%s AS rowcount_key", from.asKey(key.SQL, child))}}
	return table.Where(engine.Format("%s IS NOT NULL", key.SQL)).Statement(selection), nil
}
