package compare

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/query"
	"terraform-provider-rowcount/internal/report"
	"terraform-provider-rowcount/internal/sides"
	"terraform-provider-rowcount/internal/tolerance"
)

// countSource is for a table that the target lacks.
func countSource(ctx context.Context, p *pair, r *query.Relation) (Line, error) {
	rows, err := r.Count(ctx)
	if err != nil {
		return Line{}, p.readError(source, err)
	}
	return Line{Source: &rows, faults: []string{"missing on the target" + p.whyMissing}}, nil
}

func (c *comparison) compareCounts(ctx context.Context, p *pair, relations [2]*query.Relation) (Line, error) {
	counts, err := sides.Both(ctx, func(ctx context.Context, side int) (int64, error) {
		rows, err := relations[side].Count(ctx)
		return rows, p.readError(side, err)
	})
	if err != nil {
		return Line{}, err
	}
	l := Line{Source: &counts[source], Target: &counts[target]}
	if !areClose(counts, c.tolerance(p)) {
		l.faults = []string{fmt.Sprintf("%+d on the target", counts[target]-counts[source])}
	}
	return l, nil
}

func areClose(counts [2]int64, allowed tolerance.Tolerance) bool {
	difference := counts[source] - counts[target]
	return allowed.Allows(max(difference, -difference), counts[source])
}

func (c *comparison) compareGroups(ctx context.Context, p *pair, relations [2]*query.Relation) (Line, error) {
	relations, err := p.described(ctx, relations)
	if err != nil {
		return Line{}, err
	}
	keys, err := c.groupKeys(p, relations)
	if err != nil {
		return Line{}, err
	}
	groups, err := sides.Both(ctx, func(ctx context.Context, side int) (query.Groups, error) {
		groups, err := relations[side].Groups(ctx, exactGrouping(relations[side].Dialect(), keys[side], c.maxRows()))
		return groups, p.errorOn(side, "group_by", err)
	})
	if err != nil {
		return Line{}, err
	}
	normalizers := engine.RowNormalizers(query.Operands(keys[source], c.Source.Zone), query.Operands(keys[target], c.Target.Zone))
	l := Line{Source: &groups[source].Rows, Target: &groups[target].Rows}
	for _, g := range differingGroups(groups, normalizers, c.tolerance(p)) {
		l.faults = append(l.faults, fmt.Sprintf("%s has %d against %d", report.Key(p.GroupBy, g.key), g.counts[source], g.counts[target]))
	}
	return l, nil
}

func (c *comparison) groupKeys(p *pair, relations [2]*query.Relation) ([2][]query.Column, error) {
	var keys [2][]query.Column
	matcher, err := c.matchColumns(p, relations)
	if err != nil {
		return [2][]query.Column{}, err
	}
	for _, written := range p.GroupBy {
		onSource, err := relations[source].Columns().Find(written)
		if err != nil {
			return [2][]query.Column{}, p.errorOn(source, "group_by", err)
		}
		onTarget, err := matcher.targetOf(onSource)
		if err != nil {
			return [2][]query.Column{}, p.errorOn(target, "group_by", err)
		}
		keys[source] = append(keys[source], relations[source].ComparableAt(onSource))
		keys[target] = append(keys[target], relations[target].ComparableAt(onTarget))
	}
	return keys, nil
}

// exactGrouping keeps apart the keys that a collation would take for one.
func exactGrouping(dialect engine.Dialect, keys []query.Column, maxRows int) query.Grouping {
	g := query.Grouping{Cap: query.MaxRows(maxRows, "groups")}
	for i, key := range keys {
		g.Keys = append(g.Keys, key.SQL)
		g.By = append(g.By, engine.Integers([]int64{int64(i + 1)}))
		if key.MayHoldText() {
			g.By = append(g.By, dialect.ExactText(key.SQL))
		}
	}
	return g
}

type groupPair struct {
	key    []engine.Value
	counts [2]int64
}

// differingGroups are in key order. A group on one side only differs whatever the tolerance.
func differingGroups(groups [2]query.Groups, normalizers [2]engine.RowNormalizer, allowed tolerance.Tolerance) []*groupPair {
	pairs := map[string]*groupPair{}
	for side := range groups {
		for _, g := range groups[side].List {
			id := normalizers[side].Key(g.Key)
			if pairs[id] == nil {
				pairs[id] = &groupPair{key: g.Key}
			}
			pairs[id].counts[side] += g.Count
		}
	}
	maps.DeleteFunc(pairs, func(_ string, g *groupPair) bool {
		return g.counts[source] > 0 && g.counts[target] > 0 && areClose(g.counts, allowed)
	})
	return slices.SortedFunc(maps.Values(pairs), func(a, b *groupPair) int { return engine.CompareRows(a.key, b.key) })
}
