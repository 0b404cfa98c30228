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
}

// CountIf counts the rows that meet a condition, which must bind tighter than AND.
func CountIf(condition engine.SQL) Aggregate { return Aggregate{condition: condition} }

// Expression is any aggregate, or a subquery that gives one value.
func Expression(sql engine.SQL) Aggregate { return Aggregate{expression: sql} }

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
	list := []engine.SQL{countAll}
	for _, a := range aggregates {
		if a.condition != nil {
			a.expression = r.dialect.CountIf(a.condition)
		}
		list = append(list, a.expression)
	}
	statement := r.Statement(Selection{Columns: list, Extra: evaluators})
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
	return Totals{Rows: rows, Values: row[1:len(list)]}, nil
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

// Count counts the rows.
func (r *Relation) Count(ctx context.Context) (int64, error) { return r.CountUpTo(ctx, 0) }

// CountUpTo counts no further than bound. With 0 it counts all.
func (r *Relation) CountUpTo(ctx context.Context, bound int64) (int64, error) {
	if !r.isTable() && (r.standalone || r.db.Embedded()) {
		return r.countByReading(ctx, bound)
	}
	r, evaluators, err := r.evaluating(ctx)
	if err != nil {
		return 0, err
	}
	if r.standalone {
		return r.countByReading(ctx, bound)
	}
	if bound > 0 {
		limited := Selection{Limit: bound}
		if evaluators == nil {
			limited.Columns = []engine.SQL{engine.Raw("1 AS one")}
		}
		r = r.Subquery(limited)
	}
	totals, err := r.aggregate(ctx, nil, evaluators)
	if err != nil {
		return 0, err
	}
	return totals.Rows, nil
}

// countByReading stops early only in an embedded engine. A server's warnings come after its last row.
func (r *Relation) countByReading(ctx context.Context, bound int64) (int64, error) {
	rows := r.Rows(Selection{})
	rows.countOnly = true
	var n int64
	for _, err := range rows.All(ctx) {
		if err != nil {
			return 0, err
		}
		if bound == 0 || n < bound {
			n++
		}
		if n == bound && r.db.Embedded() {
			break
		}
	}
	return n, nil
}
