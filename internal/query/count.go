package query

import (
	"context"

	"terraform-provider-rowcount/internal/engine"
)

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
