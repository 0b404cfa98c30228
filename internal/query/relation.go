package query

import (
	"context"
	"slices"

	"terraform-provider-rowcount/internal/argument"
	"terraform-provider-rowcount/internal/catalog"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/scan"
	"terraform-provider-rowcount/internal/sqltext"
)

// subqueryAlias is what a user's query is called inside our statements.
const subqueryAlias = "rowcount_source"

// Relation is the rows of a table or a query, under a filter. It is immutable, and safe for concurrent use.
type Relation struct {
	session
	scans *scan.Sharer

	// For a table:
	written catalog.Name
	path    []string
	table   *engine.Table // nil until it is looked up

	// For a query:
	query         Bound
	columnAliases []string // if its own names will not do for a subquery
	standalone    bool     // it cannot be a subquery

	filter  engine.SQL // nil for all rows
	columns *Columns   // nil until it is described
}

func (r *Relation) isTable() bool { return r.path != nil }

// Query is the user's query. It is empty for a table.
func (r *Relation) Query() sqltext.Text { return r.query.Text }

// Condition checks a user's condition, and puts the variables in.
func (r *Relation) Condition(condition string, at argument.Path) (engine.SQL, error) {
	bound, err := BindCondition(r.dialect, condition, r.Variables, at)
	if err != nil {
		return nil, err
	}
	return bound.SQL, nil
}

// Where has only the rows that also meet a condition, which must bind tighter than AND.
func (r *Relation) Where(condition engine.SQL) *Relation {
	filtered := *r
	filtered.filter = both(r.filter, condition)
	return &filtered
}

// Unfiltered has all the rows of the table or query.
func (r *Relation) Unfiltered() *Relation {
	all := *r
	all.filter = nil
	return &all
}

// both joins two conditions, either of which may be nil.
func both(a, b engine.SQL) engine.SQL {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	}
	return engine.Format("(%s AND %s)", a, b)
}

// Strict takes any warning of the server for an error, whatever the options say.
func (r *Relation) Strict() *Relation {
	strict := *r
	strict.Warnings = nil
	return &strict
}

// InStyle has the server write its Styled columns in a given style.
func (r *Relation) InStyle(style engine.TextStyle) *Relation {
	styled := *r
	styled.style = style
	return &styled
}

// Selection is a SELECT of a relation. The zero Selection is all its columns and rows.
type Selection struct {
	// Columns is the select list. Nil is all the relation's columns.
	Columns []engine.SQL
	// Extra columns follow those.
	Extra   []engine.SQL
	GroupBy []engine.SQL
	Having  engine.SQL
	OrderBy engine.SQL
	// Limit is 0 for none. Offset needs one.
	Limit, Offset int64
	// KeepOrder keeps the ORDER BY of a user's query.
	KeepOrder bool
	// StableOrder asks for the same order each time, at some cost in speed.
	StableOrder bool
	// HasReals says that a column holds 32-bit floats. MySQL would else run the statement twice to read them exactly.
	HasReals bool
	// LongAggregates says that a column joins the text of many rows.
	LongAggregates bool
}

var allColumns = []engine.SQL{engine.Raw("*")}

// Statement writes a selection, for use inside another statement.
func (r *Relation) Statement(s Selection) engine.SQL {
	if s.Columns == nil {
		s.Columns = allColumns
	}
	statement := engine.Format("SELECT %s FROM %s", engine.Join(slices.Concat(s.Columns, s.Extra), ", "), r.from(s.KeepOrder))
	for _, clause := range []struct {
		format string
		sql    engine.SQL
	}{{"%s WHERE %s", r.filter}, {"%s GROUP BY %s", engine.Join(s.GroupBy, ", ")}, {"%s HAVING %s", s.Having}, {"%s ORDER BY %s", s.OrderBy}} {
		if clause.sql != nil {
			statement = engine.Format(clause.format, statement, clause.sql)
		}
	}
	if s.Limit > 0 {
		return r.dialect.Limit(statement, s.Limit, s.Offset)
	}
	return statement
}

func (r *Relation) from(keepOrder bool) engine.SQL {
	if r.isTable() {
		return engine.Raw(r.dialect.Quote(r.path...))
	}
	query := r.query.SQL
	if quirk, ok := r.dialect.(engine.SubqueryQuirk); ok {
		query = engine.Concat(query, engine.Raw(quirk.SubquerySuffix(r.query.Text, keepOrder)))
	}
	if r.columnAliases != nil {
		aliases := make([]engine.SQL, len(r.columnAliases))
		for i, alias := range r.columnAliases {
			aliases[i] = engine.Raw(r.dialect.Quote(alias))
		}
		query = engine.Format("WITH rowcount_named (%s) AS (%s) SELECT * FROM rowcount_named", engine.Join(aliases, ", "), query)
	}
	return engine.Format("(%s) "+subqueryAlias, query)
}

// Subquery is the relation of a selection's rows.
func (r *Relation) Subquery(s Selection) *Relation {
	return &Relation{session: r.session, query: Bound{SQL: r.Statement(s)}}
}

// Rows selects rows. A user's query that needs nothing added runs untouched, and without the limit, so callers must
// stop by themselves.
func (r *Relation) Rows(s Selection) *Rows {
	q := engine.Query{StableOrder: s.StableOrder, Binary: s.HasReals, LongAggregates: s.LongAggregates}
	if !r.isTable() && r.filter == nil && s.Columns == nil && s.Extra == nil && s.OrderBy == nil {
		return r.rows(r.query.SQL, q)
	}
	return r.rows(r.Statement(s), q)
}

// Estimate reads the size of the whole table from statistics. It is Null where there are none.
func (r *Relation) Estimate(ctx context.Context) (engine.Value, error) {
	found, err := r.LookedUp(ctx)
	if err != nil {
		return engine.Value{}, err
	}
	return r.dialect.Estimate(ctx, r.Runner(), *found.table)
}
