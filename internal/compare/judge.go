package compare

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/report"
	"terraform-provider-rowcount/internal/tolerance"
)

func (s *Spec) judge(pairs []*pair) Outcome {
	var o Outcome
	var compared, mismatched int64
	for _, p := range pairs {
		line := p.judge(cmp.Or(p.Tolerance, s.Tolerance))
		o.Report = append(o.Report, line)
		if line.Validation != None {
			compared++
		}
		if line.rank() == mismatch {
			mismatched++
		}
		for _, warning := range p.warnings.List() {
			o.Warnings = append(o.Warnings, "table "+p.Name+": "+warning)
		}
	}
	slices.SortFunc(o.Report, func(a, b Line) int { return cmp.Or(a.rank()-b.rank(), strings.Compare(a.Table, b.Table)) })
	lines := [][]string{{"table", "target table", "validation", "source", "target", "result"}}
	for _, l := range o.Report {
		lines = append(lines, []string{l.Table, l.TargetTable, string(l.Validation), countText(l.Source), countText(l.Target), l.note})
	}
	o.Passed = mismatched == 0
	o.Summary = fmt.Sprintf("%d of %s synchronized\n%s", compared-mismatched, report.Count(compared, "table"), report.Table(lines))
	return o
}

const (
	mismatch = iota
	synchronized
	skipped
)

func (l Line) rank() int {
	switch {
	case l.Validation == None:
		return skipped
	case l.Synchronized:
		return synchronized
	}
	return mismatch
}

func countText(n *int64) string {
	if n == nil {
		return "-"
	}
	return strconv.FormatInt(*n, 10)
}

func (p *pair) judge(allowed tolerance.Tolerance) Line {
	l := Line{Table: p.Name, TargetTable: p.TargetTable, Validation: p.Validation}
	if p.Validation != None {
		l.Source = &p.counts[0].Rows
	}
	if p.target.Name != "" {
		l.Target = &p.counts[1].Rows
	}
	var differing []string
	switch {
	case p.Validation == None:
		l.note = "skipped"
		return l
	case l.Target == nil:
		differing = []string{"missing on the target"}
	case len(p.GroupBy) > 0:
		differing = p.differingGroups(allowed)
	case !allowsCounts(allowed, *l.Source, *l.Target):
		differing = []string{fmt.Sprintf("%+d on the target", *l.Target-*l.Source)}
	}
	if l.Synchronized, l.note = len(differing) == 0, "ok"; !l.Synchronized {
		l.note = "MISMATCH: " + report.Some(differing)
	}
	return l
}

func (p *pair) differingGroups(allowed tolerance.Tolerance) (differing []string) {
	type group struct {
		key    []engine.Value
		counts [2]int64
	}
	groups := map[string]*group{}
	for side, o := range p.counts {
		for _, g := range o.List {
			var key []byte
			for i, v := range g.Key {
				both := engine.Normalizers(engine.Operand{Column: p.counts[0].Columns[i]}, engine.Operand{Column: p.counts[1].Columns[i]})
				key = engine.AppendKey(key, both[side].Normal(v))
			}
			id := string(key)
			if groups[id] == nil {
				groups[id] = &group{key: g.Key}
			}
			groups[id].counts[side] += g.Count
		}
	}
	maps.DeleteFunc(groups, func(_ string, g *group) bool {
		return g.counts[0] > 0 && g.counts[1] > 0 && allowsCounts(allowed, g.counts[0], g.counts[1])
	})
	for _, g := range slices.SortedFunc(maps.Values(groups), func(a, b *group) int { return engine.CompareRows(a.key, b.key) }) {
		differing = append(differing, fmt.Sprintf("%s has %d against %d", report.Key(p.GroupBy, g.key), g.counts[0], g.counts[1]))
	}
	return differing
}

func allowsCounts(allowed tolerance.Tolerance, source, target int64) bool {
	return allowed.Allows(max(source-target, target-source), source)
}
