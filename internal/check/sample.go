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
		return r.Show(ctx, s.ShowRows)
	}
	tag, err := s.tag(r)
	if err != nil {
		return err.Error()
	}
	return r.ShowTagged(ctx, s.ShowRows, query.Tagged{Tag: tag, Test: engine.Format("IN (%s)", engine.Integers(tags))})
}

// tag is an expression that tells the rows of unmet branches or groups from the others. For a branch it is the index.
// For a group it is the size, which alone decides whether the group is met.
func (s *Spec) tag(r *query.Relation) (engine.SQL, error) {
	if len(s.Split) > 0 {
		return s.branchIndex(r)
	}
	keys, err := s.groupBy(r)
	if err != nil {
		return nil, err
	}
	return query.GroupSize(keys), nil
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
