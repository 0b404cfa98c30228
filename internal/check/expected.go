package check

import (
	"context"
	"slices"

	"terraform-provider-rowcount/internal/argument"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/query"
)

// describedForExpectedGroups knows the types of the keys. It refuses a key with a zone where the server would give
// the instants of a column in its session's zone, without saying which.
func (s *Spec) describedForExpectedGroups(ctx context.Context, r *query.Relation) (*query.Relation, error) {
	r, err := r.Described(ctx)
	if err != nil {
		return nil, err
	}
	for i, name := range s.GroupBy {
		column, err := r.Column(name)
		if err != nil {
			return nil, argument.Named("group_by").Wrap(err)
		}
		hasZone := func(key []engine.Value) bool { return engine.PointInTime(key[i].Text).Kind == engine.Instant }
		if column.Kind == engine.Timestamp && r.Comparable(column).Kind == engine.Instant && slices.ContainsFunc(s.ExpectedGroups, hasZone) {
			return nil, argument.Named("expected_groups").Errorf("a key has a zone, but the values of %s come without one; "+
				"write it as the server shows it", column.Name)
		}
	}
	return r, nil
}

// withExpectedGroups adds a group of no rows for each expected key that was not found.
func (s *Spec) withExpectedGroups(found []Group, columns []engine.Column) []Group {
	if s.ExpectedGroups == nil {
		return found
	}
	foundKeys := make([][]engine.Value, len(found))
	for i, g := range found {
		foundKeys[i] = g.Key
	}
	var operands [2][]engine.Operand
	for i, column := range columns {
		if column.Kind == engine.Null {
			column.Kind = kindOfFirst(foundKeys, i)
		}
		operands[0] = append(operands[0], engine.Operand{Column: column})
		operands[1] = append(operands[1], engine.Operand{Column: engine.Column{Kind: kindOfFirst(s.ExpectedGroups, i), Loose: true}})
	}
	normalizers := engine.RowNormalizers(operands[0], operands[1])
	seen := map[string]bool{}
	for _, key := range foundKeys {
		seen[normalizers[0].Key(key)] = true
	}
	groups := slices.Clone(found)
	for _, key := range s.ExpectedGroups {
		if id := normalizers[1].Key(key); !seen[id] {
			seen[id] = true
			groups = append(groups, Group{Key: key})
		}
	}
	sortGroups(groups)
	return groups
}

// kindOfFirst is that of a column's first value that is not null.
func kindOfFirst(rows [][]engine.Value, column int) engine.Kind {
	for _, row := range rows {
		if kind := row[column].Kind; kind != engine.Null {
			return kind
		}
	}
	return engine.Null
}
