package contents

import (
	"context"
	"iter"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/query"
	"terraform-provider-rowcount/internal/sides"
)

// canSlice holds only for integers, which every engine orders alike.
func (t Table) canSlice() bool {
	return t.KeyWidth > 0 && t.Indexed && t.Sides[sides.Source].Columns[0].Integer && t.Sides[sides.Target].Columns[0].Integer
}

// slices cover every row of both sides: the first and the last are open-ended. Their bounds are keys of the source,
// so they are of even size however sparse the keys are.
func (j *job) slices(ctx context.Context) iter.Seq2[part, error] {
	return func(yield func(part, error) bool) {
		rest := j.relations()
		// SQLite allows NULL in a primary key.
		if j.Sides[sides.Source].Columns[0].Loose || j.Sides[sides.Target].Columns[0].Loose {
			if !yield(j.whereKey(rest, engine.Raw("IS NULL")), nil) {
				return
			}
			rest = j.whereKey(rest, engine.Raw("IS NOT NULL"))
		}
		for {
			last, found, err := j.lastKeyOfSlice(ctx, rest[sides.Source])
			switch {
			case err != nil:
				yield(part{}, j.Sides[sides.Source].Explain(err))
				return
			case !found:
				yield(rest, nil)
				return
			}
			bound := engine.Integers([]int64{last})
			if !yield(j.whereKey(rest, engine.Format("<= %s", bound)), nil) {
				return
			}
			rest = j.whereKey(j.relations(), engine.Format("> %s", bound))
		}
	}
}

// whereKey has the rows whose first column passes a test, such as "> 5".
func (j *job) whereKey(p part, test engine.SQL) part {
	for side := range p {
		p[side] = p[side].Where(engine.Format("%s %s", j.Sides[side].Columns[0].SQL, test))
	}
	return p
}

// lastKeyOfSlice finds none if the rest of the rows fit in one slice.
func (j *job) lastKeyOfSlice(ctx context.Context, rest *query.Relation) (last int64, found bool, err error) {
	key := j.Sides[sides.Source].Columns[0].SQL
	result, err := rest.Rows(query.Selection{Columns: []engine.SQL{key}, OrderBy: key, Limit: 1, Offset: int64(j.tuning.SliceRows)}).First(ctx, 1)
	if err != nil || len(result.Rows) == 0 {
		return 0, false, err
	}
	last, found = result.Rows[0][0].Int64()
	return last, found, nil
}
