package query

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"terraform-provider-rowcount/internal/engine"
)

var countAll = engine.Raw("count(*)")

// Aggregate is one value that is computed from all the rows of a relation.
type Aggregate struct {
	condition  engine.SQL
	expression engine.SQL
	statement  engine.SQL // of an aggregate that reads the rows by itself
}

// CountIf counts the rows that meet a condition, which must bind tighter than AND.
func CountIf(condition engine.SQL) Aggregate { return Aggregate{condition: condition} }

// Expression is any other aggregate.
func Expression(sql engine.SQL) Aggregate { return Aggregate{expression: sql} }

// Apart is an aggregate of this relation with a scan of its own: a subquery, or on a large table another statement.
func (r *Relation) Apart(aggregate engine.SQL) Aggregate {
	statement := r.Statement(Selection{Columns: []engine.SQL{aggregate}})
	return Aggregate{expression: engine.Format("(%s)", statement), statement: statement}
}

// Totals is the answer to a list of aggregates.
type Totals struct {
	Rows   int64
	Values []engine.Value // one for each aggregate
}

// Aggregate counts the rows and computes aggregates. All that can share a scan are one statement, unless they are
// more than the engine takes. Where there are several statements, they run at the same time.
func (r *Relation) Aggregate(ctx context.Context, aggregates []Aggregate) (Totals, error) {
	r, evaluators, err := r.evaluating(ctx)
	if err != nil {
		return Totals{}, err
	}
	together, apart, err := r.partition(ctx, aggregates)
	if err != nil {
		return Totals{}, err
	}
	totals := Totals{Values: make([]engine.Value, len(aggregates))}
	statements, ctx := errgroup.WithContext(ctx)
	for n, indexes := range together {
		statements.Go(func() error {
			chunk := make([]Aggregate, len(indexes))
			for i, index := range indexes {
				chunk[i] = aggregates[index]
			}
			part, err := r.aggregate(ctx, chunk, evaluators)
			for i, value := range part.Values {
				totals.Values[indexes[i]] = value
			}
			if n == 0 {
				totals.Rows = part.Rows
			}
			return err
		})
	}
	for _, index := range apart {
		statements.Go(func() error {
			row, err := r.aggregateRow(ctx, aggregates[index].statement)
			copy(totals.Values[index:index+1], row)
			return err
		})
	}
	if err := statements.Wait(); err != nil {
		return Totals{}, err
	}
	return totals, nil
}

// partition gives the indexes of the aggregates in each statement that counts the rows, of which there is one at
// least, and of those that are statements of their own. A server runs subqueries one after another, which on a
// large table leaves its other cores idle. On a small one, more statements would only add round trips.
func (r *Relation) partition(ctx context.Context, aggregates []Aggregate) (together [][]int, apart []int, err error) {
	large := false
	planner, plans := r.dialect.(engine.Planner)
	if plans && r.isTable() && slices.ContainsFunc(aggregates, func(a Aggregate) bool { return a.statement != nil }) {
		cost, err := planner.Cost(ctx, r.Runner(), r.dialect.Quote(r.path...), r.Statement(Selection{}))
		if engine.FaultOf(err) == engine.TimedOut {
			return nil, nil, err // at a lock, which the statement would only wait for again
		}
		large = cost.Rows >= engine.CostlyRows // a user who may not see the plan gets one statement
	}
	together = [][]int{nil}
	for i, a := range aggregates {
		switch last := len(together) - 1; {
		case large && a.statement != nil:
			apart = append(apart, i)
		case len(together[last]) < r.dialect.MaxAggregates():
			together[last] = append(together[last], i)
		default:
			together = append(together, []int{i})
		}
	}
	return together, apart, nil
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
		case prefilter && a.statement == nil:
			a = r.Apart(a.expression) // it needs the rows that the prefilter drops
		}
		list = append(list, a.expression)
	}
	if prefilter {
		r = r.Where(engine.Format("(%s)", engine.Join(conditions, " OR ")))
	}
	return r.Statement(Selection{Columns: list, Extra: evaluators})
}
