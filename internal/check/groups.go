package check

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"terraform-provider-rowcount/internal/argument"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/query"
)

// groupKeys refers to the columns of group_by.
func (s *Spec) groupKeys(r *query.Relation) ([]engine.SQL, error) {
	keys := make([]engine.SQL, len(s.GroupBy))
	for i, name := range s.GroupBy {
		column, err := r.Column(name)
		if err != nil {
			return nil, argument.Named("group_by").Wrap(err)
		}
		keys[i] = column.SQL
	}
	return keys, nil
}

func (s *Spec) countGroups(ctx context.Context, r *query.Relation) (Outcome, error) {
	keys, err := s.groupKeys(r)
	if err != nil {
		return Outcome{}, err
	}
	groups, err := r.Groups(ctx, query.Grouping{Keys: keys, Cap: query.MaxRows(cmp.Or(s.MaxRows, query.DefaultMaxRows), "groups")})
	if err != nil {
		return Outcome{}, err
	}
	return Outcome{RowCount: &groups.Rows, Groups: sortedGroups(groups), keyColumns: groups.Columns}, nil
}

// groupsOf counts rows that end in the columns of their key, their position, and the rank of their key.
func groupsOf(ranked engine.Result, keyWidth int) query.Groups {
	end := len(ranked.Header) - rankColumns
	groups := query.Groups{Columns: ranked.Header[end-keyWidth : end]}
	indexByRank := map[engine.Value]int{}
	for _, row := range ranked.Rows {
		rank := row[len(row)-1]
		if _, seen := indexByRank[rank]; !seen {
			indexByRank[rank] = len(groups.List)
			groups.List = append(groups.List, query.Group{Key: row[end-keyWidth : end]})
		}
		groups.List[indexByRank[rank]].Count++
	}
	return groups
}

func sortedGroups(groups query.Groups) []Group {
	sorted := make([]Group, len(groups.List))
	for i, g := range groups.List {
		sorted[i] = Group{Key: plainKey(groups.Columns, g.Key), Count: g.Count}
	}
	sortGroups(sorted)
	return sorted
}

func sortGroups(groups []Group) {
	slices.SortFunc(groups, func(a, b Group) int { return engine.CompareRows(a.Key, b.Key) })
}

// plainKey makes a key the same whichever of the group's rows the server took it from: 1.50 is 1.5, and char(n)
// has no padding.
func plainKey(columns []engine.Column, values []engine.Value) []engine.Value {
	key := slices.Clone(values)
	for i, v := range key {
		switch {
		case v.Kind == engine.Number:
			key[i] = engine.Normalizer{}.Normal(v)
		case columns[i].Padded:
			key[i].Text = strings.TrimRight(v.Text, " ")
		}
	}
	return key
}
