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

// groupBy is what rows are grouped by. It starts with the columns of group_by. With expected_groups, text is also
// told apart byte for byte, or an expected key could be hidden in a group of another spelling.
func (s *Spec) groupBy(r *query.Relation) ([]engine.SQL, error) {
	var keys, exact []engine.SQL
	for _, name := range s.GroupBy {
		column, err := r.Column(name)
		if err != nil {
			return nil, argument.Named("group_by").Wrap(err)
		}
		keys = append(keys, column.SQL)
		if s.ExpectedGroups != nil && column.MayHoldText() {
			exact = append(exact, r.Dialect().ExactText(column.SQL))
		}
	}
	return slices.Concat(keys, exact), nil
}

func (s *Spec) countGroups(ctx context.Context, r *query.Relation) (Outcome, error) {
	by, err := s.groupBy(r)
	if err != nil {
		return Outcome{}, err
	}
	limit := query.MaxRows(cmp.Or(s.MaxRows, query.DefaultMaxRows), "groups")
	groups, err := r.Groups(ctx, query.Grouping{Keys: by[:len(s.GroupBy)], By: by, Cap: limit})
	if err != nil {
		return Outcome{}, err
	}
	return Outcome{RowCount: &groups.Rows, Groups: sortedGroups(groups), keyColumns: groups.Columns}, nil
}

// groupsOf counts rows whose key starts at a column, and whose last column is the rank of that key.
func groupsOf(ranked engine.Result, start, keyWidth int) query.Groups {
	groups := query.Groups{Columns: ranked.Header[start : start+keyWidth]}
	indexByRank := map[engine.Value]int{}
	for _, row := range ranked.Rows {
		rank := row[len(row)-1]
		if _, seen := indexByRank[rank]; !seen {
			indexByRank[rank] = len(groups.List)
			groups.List = append(groups.List, query.Group{Key: row[start : start+keyWidth]})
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
