package query

import (
	"context"
	"slices"

	"terraform-provider-rowcount/internal/engine"
)

// Grouping says how rows are grouped.
type Grouping struct {
	Keys []engine.SQL
	// By is what the server groups by. Nil is the keys.
	By  []engine.SQL
	Cap Cap
}

// Groups is a relation's rows, counted by key.
type Groups struct {
	Columns []engine.Column // of the keys
	List    []Group
	Rows    int64
}

// Group is the rows that have one key.
type Group struct {
	Key   []engine.Value
	Count int64
}

// Groups counts the rows of each key, in no order.
func (r *Relation) Groups(ctx context.Context, g Grouping) (Groups, error) {
	r, evaluators, err := r.evaluating(ctx)
	if err != nil {
		return Groups{}, err
	}
	if g.By == nil {
		g.By = g.Keys
	}
	selection := Selection{Columns: append(slices.Clip(g.Keys), countAll), Extra: evaluators, GroupBy: g.By, Limit: g.Cap.Rows + 1}
	result, err := r.Rows(selection).Collect(ctx, g.Cap)
	if err != nil {
		return Groups{}, err
	}
	width := len(g.Keys)
	groups := Groups{Columns: result.Header[:width], List: make([]Group, len(result.Rows))}
	for i, row := range result.Rows {
		count, err := AsCount(row[width])
		if err != nil {
			return Groups{}, err
		}
		groups.List[i] = Group{Key: row[:width], Count: count}
		groups.Rows += count
	}
	return groups, nil
}
