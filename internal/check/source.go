package check

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-rowcount/internal/argument"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/sqltext"
)

const alias = "rowcount_source"

// source is the rows that a check is about, as checked and bound SQL.
type source struct {
	path     []string // of the table
	lookedUp bool

	text     sqltext.Text // of the query
	bound    engine.SQL
	columns  []string     // given to the query's columns, if it needs that to be a subquery
	computes []engine.SQL // aggregates that make the server evaluate its select list
	computed bool
	bare     bool // it cannot be a subquery

	predicate sqltext.Text
	filter    engine.SQL // in parentheses
	branch    engine.SQL // the index of a row's branch, or -1

	keys         []string
	keysLookedUp bool
}

func (r *run) prepare() (err error) {
	r.keys = slices.Clone(r.GroupBy)
	if r.SQL != "" {
		if r.text, r.bound, err = r.BindQuery(r.dialect); err != nil {
			return err
		}
		r.bare = r.text.IsListing()
	} else if r.path == nil {
		r.path = r.Table.Readings(r.dialect)[0]
	}
	if r.Where != "" {
		if r.predicate, r.filter, err = BindPredicate(r.dialect, r.Where, r.Variables, argument.Named("where")); err != nil {
			return err
		}
	}
	return r.prepareSplit()
}

func (r *run) prepareSplit() error {
	var cases engine.SQL
	rest := "-1"
	for i, b := range r.Split {
		if b.Where == "" {
			rest = strconv.Itoa(i)
			break
		}
		_, filter, err := BindPredicate(r.dialect, b.Where, r.Variables, argument.Nth("split", i).With("where"))
		if err != nil {
			return err
		}
		cases = engine.Format("%s WHEN %s THEN %s", cases, filter, engine.Raw(strconv.Itoa(i)))
	}
	if cases == nil {
		cases = engine.Raw(" WHEN 1 = 0 THEN -1")
	}
	r.branch = engine.Format("CASE%s ELSE %s END", cases, engine.Raw(rest))
	return nil
}

// BindQuery checks sql and puts the variables in.
func (s *Spec) BindQuery(language sqltext.Language) (sqltext.Text, engine.SQL, error) {
	at := argument.Named("sql")
	text, err := sqltext.ParseQuery(language, s.SQL)
	if err != nil {
		return text, nil, at.Errorf("sql must be one query: %w", err)
	}
	if text.IsListing() && (s.Where != "" || len(s.GroupBy)+len(s.Split) > 0) {
		return text, nil, at.Errorf("where, group_by and split need a SELECT; the rows of SHOW, DESCRIBE and PRAGMA can only be counted or returned")
	}
	if err := s.AlwaysOneRow(text); err != nil && s.Blocks {
		return text, nil, err
	}
	bound, err := s.Variables.Bind(text)
	return text, bound, at.Wrap(err)
}

// AlwaysOneRow describes a query whose count says nothing about the data; it is nil for any other.
func (s *Spec) AlwaysOneRow(query sqltext.Text) error {
	if s.ValueColumn != "" || s.Where != "" || len(s.Split) > 0 {
		return nil
	}
	lone := query.LoneAggregate()
	if lone.Function == "" || (s.IncludeRows && (lone.Function != "count" || !lone.OnlyColumn)) {
		return nil
	}
	return argument.Named("sql").Errorf("the rows that sql returns are counted, and a lone %s(...) returns 1 row whatever the table holds; "+
		"name its column in value_column to put the limits on its value, or select the rows themselves", lone.Function)
}

// BindPredicate checks a where and puts the variables in.
func BindPredicate(language sqltext.Language, where string, variables engine.Variables, at argument.Path) (sqltext.Text, engine.SQL, error) {
	text, err := sqltext.ParseCondition(language, where)
	if err != nil {
		return text, nil, at.Errorf("%s must be one condition: %w", at.Name, err)
	}
	bound, err := variables.Bind(text)
	return text, engine.Format("(%s)", bound), at.Wrap(err)
}

// streams reports a plain count that is made by reading the query's rows.
func (r *run) streams() bool { return r.SQL != "" && (r.bare || r.db.Embedded()) }

// qualifier is what the source is called in a statement.
func (r *run) qualifier() string {
	if r.SQL != "" {
		return alias
	}
	return r.path[len(r.path)-1]
}

func (r *run) from() engine.SQL { return r.fromOrdered(false) }

func (r *run) fromOrdered(ordered bool) engine.SQL {
	if r.SQL == "" {
		return engine.Raw(r.dialect.Quote(r.path...))
	}
	query := r.bound
	if quirk, ok := r.dialect.(engine.SubqueryQuirk); ok {
		query = engine.Concat(query, engine.Raw(quirk.SubquerySuffix(r.text, ordered)))
	}
	if r.columns != nil {
		query = engine.Format("WITH rowcount_named (%s) AS (%s) SELECT * FROM rowcount_named", engine.Raw(strings.Join(r.columns, ", ")), query)
	}
	return engine.Format("(%s) "+alias, query)
}

// selecting is SELECT list FROM the source WHERE the filter.
func (r *run) selecting(ordered bool, list ...engine.SQL) engine.SQL {
	sql := engine.Format("SELECT %s FROM %s", engine.Join(list, ", "), r.fromOrdered(ordered))
	if r.filter != nil {
		sql = engine.Format("%s WHERE %s", sql, r.filter)
	}
	return sql
}

func (r *run) columnsOf(ctx context.Context, query engine.SQL) ([]engine.Column, error) {
	empty, err := r.db.Runner(r.Timeout)(ctx, r.dialect.Limit(query, 0))
	return empty.Header, err
}

// computeColumns makes a count fail where the query itself would, and gives each column a name of its own.
func (r *run) computeColumns(ctx context.Context) error {
	r.computed = true
	if evaluator, ok := r.dialect.(engine.RowEvaluator); ok {
		r.computes = []engine.SQL{evaluator.EvaluateRow(alias)}
		return nil
	}
	probe := r.bound
	if slices.ContainsFunc([]string{"limit", "offset", "fetch", "for", "lock"}, func(clause string) bool { return r.text.HasClause(clause) }) {
		probe = engine.Format("SELECT * FROM %s", r.from()) // as a LIMIT cannot follow
	}
	columns, err := r.columnsOf(ctx, probe)
	if engine.FaultOf(err) == engine.DuplicateColumn && r.filter == nil && len(r.GroupBy)+len(r.Split) == 0 {
		r.bare = true // with its columns unknown, it can only be run as it is
		return nil
	}
	uses := map[string]int{}
	for _, c := range columns {
		uses[strings.ToLower(c.Name)]++
	}
	for i, c := range columns {
		name := c.Name
		if uses[strings.ToLower(name)] > 1 || name == "" || !r.dialect.NameFits(name) || strings.TrimSpace(name) != name {
			name = fmt.Sprintf("rowcount_%d", i)
		}
		r.columns = append(r.columns, r.dialect.Quote(name))
		if r.text.Computes() {
			r.computes = append(r.computes, r.dialect.Evaluate(engine.Raw(r.dialect.Quote(name))))
		}
	}
	return err
}
