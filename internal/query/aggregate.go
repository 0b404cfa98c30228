package query

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/scan"
	"terraform-provider-rowcount/internal/sqltext"
)

var countAll = engine.Raw("count(*)")

// Aggregate is one value that is computed from all the rows of a relation.
type Aggregate struct {
	condition  engine.SQL
	expression engine.SQL
	subquery   bool // the expression reads the rows by itself
}

// CountIf counts the rows that meet a condition, which must bind tighter than AND.
func CountIf(condition engine.SQL) Aggregate { return Aggregate{condition: condition} }

// Expression is any other aggregate.
func Expression(sql engine.SQL) Aggregate { return Aggregate{expression: sql} }

// Apart is an aggregate of this relation that runs as a subquery, with a scan of its own.
func (r *Relation) Apart(aggregate engine.SQL) Aggregate {
	return Aggregate{expression: engine.Format("(%s)", r.Statement(Selection{Columns: []engine.SQL{aggregate}})), subquery: true}
}

// Totals is the answer to a list of aggregates.
type Totals struct {
	Rows   int64
	Values []engine.Value // one for each aggregate
}

// Aggregate counts the rows and computes aggregates in one statement, or in several at once past the engine's limit.
func (r *Relation) Aggregate(ctx context.Context, aggregates []Aggregate) (Totals, error) {
	r, evaluators, err := r.evaluating(ctx)
	if err != nil {
		return Totals{}, err
	}
	most := r.dialect.MaxAggregates()
	if len(aggregates) <= most {
		return r.aggregate(ctx, aggregates, evaluators)
	}
	chunks := slices.Collect(slices.Chunk(aggregates, most))
	parts := make([]Totals, len(chunks))
	statements, ctx := errgroup.WithContext(ctx)
	for i, chunk := range chunks {
		statements.Go(func() (err error) {
			parts[i], err = r.aggregate(ctx, chunk, evaluators)
			return err
		})
	}
	if err := statements.Wait(); err != nil {
		return Totals{}, err
	}
	totals := Totals{Rows: parts[0].Rows}
	for _, part := range parts {
		totals.Values = append(totals.Values, part.Values...)
	}
	return totals, nil
}

func (r *Relation) aggregate(ctx context.Context, aggregates []Aggregate, evaluators []engine.SQL) (Totals, error) {
	statement := r.aggregateStatement(aggregates, evaluators)
	run := func(ctx context.Context) ([]engine.Value, error) { return r.aggregateRow(ctx, statement) }
	if request, shareable := r.scanRequest(aggregates); shareable {
		request.Statement, request.Alone = statement, run
		run = func(ctx context.Context) ([]engine.Value, error) { return r.scans.Aggregate(ctx, request) }
	}
	row, err := run(ctx)
	if err != nil {
		return Totals{}, err
	}
	rows, err := AsCount(row[0])
	if err != nil {
		return Totals{}, err
	}
	return Totals{Rows: rows, Values: row[1 : 1+len(aggregates)]}, nil
}

// prefilterFrom is the number of conditions from which a prefilter saves more than counting the rows apart costs.
const prefilterFrom = 10

// aggregateStatement selects the count of rows, then the aggregates, then the evaluators.
func (r *Relation) aggregateStatement(aggregates []Aggregate, evaluators []engine.SQL) engine.SQL {
	var conditions []engine.SQL
	for _, a := range aggregates {
		if a.condition != nil {
			conditions = append(conditions, a.condition)
		}
	}
	_, prefilter := r.dialect.(engine.Prefilterer)
	prefilter = prefilter && r.isTable() && len(conditions) >= prefilterFrom
	var list []engine.SQL
	for _, a := range slices.Concat([]Aggregate{Expression(countAll)}, aggregates) {
		switch {
		case a.condition != nil:
			a.expression = r.dialect.CountIf(a.condition)
		case prefilter && !a.subquery:
			a = r.Apart(a.expression) // it needs the rows that the prefilter drops
		}
		list = append(list, a.expression)
	}
	if prefilter {
		r = r.Where(engine.Format("(%s)", engine.Join(conditions, " OR ")))
	}
	return r.Statement(Selection{Columns: list, Extra: evaluators})
}

// scanRequest writes counts so that they can stand beside other checks' in one scan. It keeps out subqueries, which
// are far slower there, and functions that we do not know, which could hold the others up.
func (r *Relation) scanRequest(aggregates []Aggregate) (scan.Request, bool) {
	_, plans := r.dialect.(engine.Planner)
	if !plans || !r.isTable() || slices.ContainsFunc(aggregates, func(a Aggregate) bool { return a.condition == nil }) {
		return scan.Request{}, false
	}
	if quirk, ok := r.dialect.(engine.WhereQuirk); ok && quirk.DiffersOutsideWhere(r.scanned(r.filter)) {
		return scan.Request{}, false
	}
	list := []engine.SQL{countAll}
	if r.filter != nil {
		list[0] = r.dialect.CountIf(r.filter)
	}
	for _, a := range aggregates {
		list = append(list, r.dialect.CountIf(both(r.filter, a.condition)))
	}
	text := r.scanned(engine.Join(list, ", "))
	if text.Has("select") || text.Has("table") || text.CallsUnknown() {
		return scan.Request{}, false
	}
	return scan.Request{Table: r.dialect.Quote(r.path...), Timeout: r.Timeout, Aggregates: list, Filter: r.filter, Pattern: text.Pattern()}, true
}

// scanned tokenizes SQL that is made of checked parts, and so cannot fail to.
func (s session) scanned(sql engine.SQL) sqltext.Text {
	rendered, _ := engine.Render(s.dialect, sql)
	text, _ := sqltext.Scan(s.dialect, rendered)
	return text
}
