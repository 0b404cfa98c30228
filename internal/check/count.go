package check

import (
	"context"
	"errors"
	"slices"

	"terraform-provider-rowcount/internal/argument"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/scan"
)

var (
	countAll  = engine.Raw("count(*)")
	errNoSuch = errors.New("the server answered a count with something else")
)

func (r *run) count(ctx context.Context) (Outcome, error) {
	var bound int64
	if r.Mode == Bounded {
		bound = r.limits.certainAt()
	}
	if slow, ok := r.dialect.(engine.SlowLimit); ok && slow.IsSlowLimit(bound) {
		bound = 0
	}
	n, err := r.countUpTo(ctx, bound)
	if bound > 0 && n >= bound {
		return Outcome{stoppedAt: n}, err
	}
	return Outcome{RowCount: &n}, err
}

// countUpTo counts all rows if bound is 0.
func (r *run) countUpTo(ctx context.Context, bound int64) (int64, error) {
	switch {
	case r.streams():
		c := collector{countOnly: true, enough: bound}
		err := r.query(ctx, r.rowsSQL(false, 0), engine.Query{}, &c)
		return c.count, err
	case bound > 0:
		list := engine.Raw("1 AS one")
		if r.computes != nil {
			list = engine.Raw("*")
		}
		return r.scalar(ctx, engine.Format("SELECT %s FROM (%s) "+alias, engine.Join(r.aggregates(), ", "), r.dialect.Limit(r.selecting(false, list), bound)))
	case r.mayShare():
		request := scan.Request{Table: r.dialect.Quote(r.path...), Where: r.filter, Pattern: r.predicate.Pattern(), Timeout: r.Timeout}
		return r.db.Scans.Count(ctx, r.dialect, request, r.scalar)
	}
	return r.scalar(ctx, r.selecting(false, r.aggregates()...))
}

func (r *run) aggregates() []engine.SQL { return slices.Concat([]engine.SQL{countAll}, r.computes) }

// mayShare keeps subqueries out of shared scans, where they are far slower, and functions that we do not
// know, which could hold the others up.
func (r *run) mayShare() bool {
	p := r.predicate
	quirk, hasQuirk := r.dialect.(engine.WhereQuirk)
	return r.SQL == "" && !p.Has("select") && !p.CallsUnknown() && (!hasQuirk || !quirk.DiffersOutsideWhere(p))
}

func (r *run) scalar(ctx context.Context, sql engine.SQL) (int64, error) {
	var c collector
	if err := r.query(ctx, sql, engine.Query{Count: true}, &c); err != nil {
		return 0, err
	}
	if len(c.Rows) != 1 {
		return 0, errNoSuch
	}
	return whole(c.Rows[0][0])
}

func whole(v engine.Value) (int64, error) {
	n, ok := v.Int64()
	if !ok {
		return 0, errNoSuch
	}
	return n, nil
}

func (r *run) estimate(ctx context.Context) (Outcome, error) {
	table, err := r.lookUp(ctx)
	if err != nil {
		return Outcome{}, err
	}
	v, err := r.dialect.Estimate(ctx, r.db.Runner(r.Timeout), table)
	n, known := v.Int64()
	if err == nil && !known {
		err = argument.Named("count_mode").Errorf("there are no statistics to estimate %s from; run ANALYZE on it, or count exactly", r.Table)
	}
	return Outcome{RowCount: &n}, err
}

func (r *run) split(ctx context.Context) (Outcome, error) {
	var c collector
	sql := r.selecting(false, slices.Concat([]engine.SQL{r.branch}, r.aggregates())...)
	if err := r.query(ctx, engine.Format("%s GROUP BY 1", sql), engine.Query{}, &c); err != nil {
		return Outcome{}, err
	}
	o := Outcome{RowCount: new(int64), Branches: make([]BranchCount, len(r.Split))}
	for _, row := range c.Rows {
		branch, branchErr := whole(row[0])
		n, err := whole(row[1])
		if err = errors.Join(branchErr, err); err != nil {
			return o, err
		}
		if *o.RowCount += n; branch >= 0 {
			o.Branches[branch].Count = n
		}
	}
	return o, nil
}
