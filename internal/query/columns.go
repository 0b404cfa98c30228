package query

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"terraform-provider-rowcount/internal/catalog"
	"terraform-provider-rowcount/internal/engine"
)

// Columns are those of a relation, in order.
type Columns struct {
	List  []engine.Column
	Names *catalog.Names
}

// Find gives the index of a column as the user wrote it.
func (c *Columns) Find(written string) (int, error) {
	i, err := c.Names.Find(written)
	if engine.FaultOf(err) == engine.MissingColumn && strings.ContainsAny(written, "(+*/|:") {
		return 0, fmt.Errorf("%q is no column, and an expression cannot stand here; give it a name in sql or in a view, "+
			"as in \"select EXPRESSION as NAME, ...\", and use that name", written)
	}
	return i, err
}

// Column is a column of a relation, and how to refer to it. Its type is known only if the relation is described.
type Column struct {
	engine.Column
	SQL engine.SQL
}

// Operands are columns as one side of a comparison, whose timestamps without a zone are in the given one.
func Operands(columns []Column, zone *time.Location) []engine.Operand {
	operands := make([]engine.Operand, len(columns))
	for i, column := range columns {
		operands[i] = engine.Operand{Column: column.Column, Zone: zone}
	}
	return operands
}

// Described knows the relation's columns.
func (r *Relation) Described(ctx context.Context) (*Relation, error) {
	if r.columns != nil {
		return r, nil
	}
	list, err := r.describe(ctx)
	if err != nil {
		return nil, err
	}
	described := *r
	described.columns = &Columns{list, catalog.ColumnNames(list)}
	return &described, nil
}

func (r *Relation) describe(ctx context.Context) ([]engine.Column, error) {
	if describer, ok := r.dialect.(engine.Describer); ok && r.isTable() {
		return describer.Describe(ctx, r.Runner(), r.path)
	}
	empty, err := r.Runner()(ctx, r.dialect.Limit(engine.Format("SELECT * FROM %s", r.from(false)), 0, 0))
	// A query whose columns share a name cannot be a subquery everywhere, but it may take a LIMIT itself.
	endsInClause := slices.ContainsFunc([]string{"limit", "offset", "fetch", "for", "lock"}, func(word string) bool { return r.query.Text.HasClause(word) })
	if engine.FaultOf(err) == engine.DuplicateColumn && !r.isTable() && !endsInClause {
		empty, err = r.Runner()(ctx, r.dialect.Limit(r.query.SQL, 0, 0))
	}
	if err != nil {
		return nil, err
	}
	return empty.Header, nil
}

// Columns is nil unless the relation is described.
func (r *Relation) Columns() *Columns { return r.columns }

// Column finds a column as the user wrote it. Until the relation is described, that is taken to be its exact name.
func (r *Relation) Column(written string) (Column, error) {
	if r.columns != nil {
		i, err := r.columns.Find(written)
		if err != nil {
			return Column{}, err
		}
		return r.ColumnAt(i), nil
	}
	if !r.dialect.NameFits(written) {
		return Column{}, engine.Errorf(engine.MissingColumn, "column %q does not exist", written)
	}
	return Column{engine.Column{Name: written}, r.Qualified(written)}, nil
}

// ColumnAt is a column of a described relation.
func (r *Relation) ColumnAt(i int) Column {
	column := r.columns.List[i]
	if r.columnAliases != nil {
		return Column{column, r.Qualified(r.columnAliases[i])}
	}
	return Column{column, r.Qualified(column.Name)}
}

// Comparable reads a column of a described relation so that no part of its meaning is lost.
func (r *Relation) Comparable(column Column) Column {
	column.SQL, column.Column = r.dialect.Comparable(column.SQL, column.Column)
	return column
}

// ComparableAt is Comparable for the column at an index.
func (r *Relation) ComparableAt(i int) Column { return r.Comparable(r.ColumnAt(i)) }

// Qualified refers to a column by its exact name. PostgreSQL would read a bare name that is no column as the whole
// row of a table of that name.
func (r *Relation) Qualified(name string) engine.SQL {
	qualifier := subqueryAlias
	if r.isTable() {
		qualifier = r.path[len(r.path)-1]
	}
	return engine.Raw(r.dialect.Quote(qualifier, name))
}

// RowNumber numbers the rows in the order in which they come.
func (r *Relation) RowNumber() engine.SQL {
	if quirk, ok := r.dialect.(engine.RowNumberQuirk); ok && quirk.RowNumber() != nil {
		return quirk.RowNumber()
	}
	return engine.Raw("row_number() OVER ()")
}

// withColumnAliases gives each column of a query a name that a subquery may have.
func (r *Relation) withColumnAliases(ctx context.Context) (*Relation, error) {
	described, err := r.Described(ctx)
	if engine.FaultOf(err) == engine.DuplicateColumn {
		standalone := *r // with its columns unknown, it can only be run as it is
		standalone.standalone = true
		return &standalone, nil
	}
	if err != nil {
		return nil, err
	}
	aliased := *described
	aliased.columnAliases = make([]string, len(described.columns.List))
	for i, c := range described.columns.List {
		repeated := len(described.columns.Names.Folded(c.Name)) > 1
		aliased.columnAliases[i] = c.Name
		if repeated || c.Name == "" || !r.dialect.NameFits(c.Name) || strings.TrimSpace(c.Name) != c.Name {
			aliased.columnAliases[i] = fmt.Sprintf("rowcount_%d", i)
		}
	}
	return &aliased, nil
}

// evaluating gives aggregates that make a count fail where the query itself would, and the relation to ask them of.
// Servers skip a subquery's select list where only its rows are counted.
func (r *Relation) evaluating(ctx context.Context) (*Relation, []engine.SQL, error) {
	if r.isTable() || r.standalone || !r.query.Text.Computes() {
		return r, nil, nil
	}
	if evaluator, ok := r.dialect.(engine.RowEvaluator); ok {
		return r, []engine.SQL{evaluator.EvaluateRow(subqueryAlias)}, nil
	}
	aliased, err := r.withColumnAliases(ctx)
	if err != nil {
		return nil, nil, err
	}
	aggregates := make([]engine.SQL, len(aliased.columnAliases))
	for i := range aggregates {
		aggregates[i] = r.dialect.Evaluate(aliased.ColumnAt(i).SQL)
	}
	return aliased, aggregates, nil
}
