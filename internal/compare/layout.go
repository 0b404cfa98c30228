package compare

import (
	"errors"
	"fmt"
	"slices"

	"terraform-provider-rowcount/internal/engine"
)

// layout is the columns whose contents are compared.
type layout struct {
	// columns are pairs of indexes, the key first.
	columns  [][2]int
	keyWidth int
	// missing tells of the source's columns that the target lacks, and onlyOnTarget names the reverse.
	missing, onlyOnTarget []string
}

// layout pairs all columns. The primary key is the source's.
func (m columnMatcher) layout(p *pair, primaryKey []string) (layout, error) {
	ignored, err := m.ignored(p)
	if err != nil {
		return layout{}, err
	}
	var l layout
	sourceOf := map[int]int{} // by the target's index
	for i, column := range m.columns[source].List {
		found, err := m.targetOf(i)
		switch earlier, taken := sourceOf[found]; {
		case ignored[source][i]:
			if err == nil {
				ignored[target][found] = true
			}
		case engine.FaultOf(err) == engine.MissingColumn:
			l.missing = append(l.missing, err.Error())
		case err != nil:
			return layout{}, p.errorOn(target, "target_columns", err)
		case taken:
			return layout{}, p.errorOn(source, "target_columns", fmt.Errorf("the two columns %q and %q both match the target's %q; "+
				"say what each is in target_columns, or put one in ignore_columns", m.columns[source].List[earlier].Name, column.Name, m.columns[target].List[found].Name))
		default:
			sourceOf[found] = i
			l.columns = append(l.columns, [2]int{i, found})
		}
	}
	if len(l.columns)+len(l.missing) == 0 && len(ignored[source]) > 0 {
		return layout{}, p.errorOn(source, "ignore_columns", errors.New(`every column is ignored, so there is nothing to compare; use compare = "counts"`))
	}
	for i, column := range m.columns[target].List {
		if _, taken := sourceOf[i]; !taken && !ignored[target][i] {
			l.onlyOnTarget = append(l.onlyOnTarget, column.Name)
		}
	}
	key, err := m.key(p, primaryKey, ignored[source])
	if err != nil {
		return layout{}, err
	}
	return l.withKey(key), nil
}

// ignored has the indexes of ignore_columns. A column that only the target has may be named too.
func (m columnMatcher) ignored(p *pair) ([2]map[int]bool, error) {
	ignored := [2]map[int]bool{{}, {}}
	for _, written := range p.IgnoreColumns {
		i, err := m.columns[source].Find(written)
		if err == nil {
			ignored[source][i] = true
			continue
		}
		i, targetErr := m.columns[target].Find(written)
		if targetErr != nil || m.isTargetOfSome(i) {
			return [2]map[int]bool{}, p.errorOn(source, "ignore_columns", fmt.Errorf("in ignore_columns, %w", err))
		}
		ignored[target][i] = true
	}
	return ignored, nil
}

func (m columnMatcher) isTargetOfSome(targetColumn int) bool {
	for i := range m.columns[source].List {
		if found, err := m.targetOf(i); err == nil && found == targetColumn {
			return true
		}
	}
	return false
}

// key gives the source's indexes of the key that the user wrote, or else of the primary key.
func (m columnMatcher) key(p *pair, primaryKey []string, ignored map[int]bool) ([]int, error) {
	names := p.Key
	if names == nil {
		names = primaryKey
	}
	var key []int
	for _, written := range names {
		i, err := m.columns[source].Find(written)
		switch {
		case err != nil:
			return nil, p.errorOn(source, "key", fmt.Errorf("in key, %w", err))
		case p.Key != nil && ignored[i]:
			return nil, p.errorOn(source, "key", fmt.Errorf("column %q is both in key and in ignore_columns", written))
		case slices.Contains(key, i):
			return nil, p.errorOn(source, "key", fmt.Errorf("column %q is in key twice", written))
		}
		key = append(key, i)
	}
	return key, nil
}

// withKey moves the key's columns to the front. If one of them is not compared, there is no key.
func (l layout) withKey(key []int) layout {
	var front [][2]int
	rest := slices.Clone(l.columns)
	for _, column := range key {
		i := slices.IndexFunc(rest, func(pair [2]int) bool { return pair[source] == column })
		if i < 0 {
			return l
		}
		front = append(front, rest[i])
		rest = slices.Delete(rest, i, i+1)
	}
	l.columns = slices.Concat(front, rest)
	l.keyWidth = len(key)
	return l
}
