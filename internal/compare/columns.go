package compare

import (
	"fmt"
	"maps"
	"slices"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/query"
)

// columnMatcher finds the target's column for each of the source's.
type columnMatcher struct {
	columns [2]*query.Columns
	loose   bool
	// renamed has the target's name, as it is written, by the source's index.
	renamed map[int]string
}

func (c *comparison) matchColumns(p *pair, relations [2]*query.Relation) (columnMatcher, error) {
	m := columnMatcher{[2]*query.Columns{relations[source].Columns(), relations[target].Columns()}, c.LooseNames, map[int]string{}}
	for _, written := range slices.Sorted(maps.Keys(p.TargetColumns)) {
		i, err := m.columns[source].Find(written)
		if err != nil {
			return columnMatcher{}, p.errorOn(source, "target_columns", err)
		}
		if _, twice := m.renamed[i]; twice {
			return columnMatcher{}, p.errorOn(source, "target_columns", fmt.Errorf("column %q is named twice", written))
		}
		m.renamed[i] = p.TargetColumns[written]
	}
	return m, nil
}

// targetOf is an error of kind MissingColumn if the target lacks the column.
func (m columnMatcher) targetOf(column int) (int, error) {
	name, targets := m.columns[source].List[column].Name, m.columns[target].Names
	if written, renamed := m.renamed[column]; renamed {
		found, err := targets.Find(written)
		if engine.FaultOf(err) == engine.MissingColumn {
			return 0, engine.Errorf(engine.MissingColumn, "column %s (for %s) is missing on the target", written, name)
		}
		return found, err
	}
	found := candidates(targets, name, m.loose)
	switch len(found) {
	case 0:
		return 0, engine.Errorf(engine.MissingColumn, "column %s is missing on the target%s", name, adviseLooseNames(targets, name))
	case 1:
		return found[0], nil
	}
	return 0, fmt.Errorf("the two columns %q and %q both match the source's %q; say which in target_columns",
		targets.Name(found[0]), targets.Name(found[1]), name)
}
