package check

import (
	"context"
	"maps"
	"slices"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/query"
	"terraform-provider-rowcount/internal/report"
)

// sample shows some of the counted rows: those of the unmet branches or groups, if there are such.
func (s *Spec) sample(ctx context.Context, r *query.Relation, o Outcome) string {
	if o.RowCount != nil && *o.RowCount == 0 {
		return ""
	}
	tags := unmetTags(o)
	switch {
	case len(tags) == 0 && o.Rows != nil:
		return report.Rows(o.Rows.Header, o.Rows.Rows[:min(len(o.Rows.Rows), s.ShowRows)])
	case len(tags) == 0:
		return showRows(ctx, r, s.ShowRows, 0)
	}
	tag, err := s.tag(r)
	if err != nil {
		return cannotShow(err)
	}
	return showTagged(ctx, r, tag, engine.Format("IN (%s)", engine.Integers(tags)), s.ShowRows)
}

// tag is an expression that tells the rows of unmet branches or groups from the others. For a branch it is the index.
// For a group it is the size, which alone decides whether the group is met.
func (s *Spec) tag(r *query.Relation) (engine.SQL, error) {
	if len(s.Split) > 0 {
		return s.branchIndex(r)
	}
	keys, err := s.groupKeys(r)
	if err != nil {
		return nil, err
	}
	return groupSize(keys), nil
}

func groupSize(keys []engine.SQL) engine.SQL {
	return engine.Format("count(*) OVER (PARTITION BY %s)", engine.Join(keys, ", "))
}

// unmetTags are the values of tag for the unmet branches or groups that have rows.
func unmetTags(o Outcome) []int64 {
	tags := map[int64]bool{}
	for i, b := range o.Branches {
		if !b.Passed && b.Count > 0 {
			tags[int64(i)] = true
		}
	}
	for _, g := range o.Groups {
		if !g.Passed && g.Count > 0 {
			tags[g.Count] = true
		}
	}
	return slices.Sorted(maps.Keys(tags))
}

// showTagged shows rows whose tag passes a test, such as "> 1". The tag may be a window function.
func showTagged(ctx context.Context, r *query.Relation, tag, test engine.SQL, n int) string {
	tagged := r.Subquery(query.Selection{Extra: []engine.SQL{engine.Format("%s AS rowcount_tag", tag)}, KeepOrder: true})
	return showRows(ctx, tagged.Where(engine.Format("rowcount_tag %s", test)), n, 1)
}

// showRows gives a text table of n rows, without their last hidden columns.
func showRows(ctx context.Context, r *query.Relation, n, hidden int) string {
	result, err := r.Rows(query.Selection{Limit: int64(n), KeepOrder: true}).First(ctx, n)
	if err != nil {
		return cannotShow(err)
	}
	shown := withoutLast(hidden, result)
	return report.Rows(shown.Header, shown.Rows)
}

func cannotShow(err error) string { return "The rows cannot be shown: " + err.Error() }
