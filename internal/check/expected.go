package check

import (
	"slices"

	"terraform-provider-rowcount/internal/engine"
)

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
