package contents

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/sides"
)

// Result is how a table's rows compare.
type Result struct {
	// Rows is the number on each side.
	Rows [2]int64
	Differences
	// Stopped says that there are more differences than were counted.
	Stopped bool
	// Sample is a text table of differing rows. It holds data.
	Sample string
	// Fetched is how many rows were judged here, as against proved equal by their hashes.
	Fetched int64
}

// Differences counts the rows that differ.
type Differences struct {
	// Missing rows are only on the source, and Extra rows only on the target. Changed rows have their key on both.
	Missing, Extra, Changed int64
	// ChangedColumns has the number of changed rows in which a column differs, by its name on the source.
	ChangedColumns map[string]int64
}

// Total is what a tolerance applies to.
func (d Differences) Total() int64 { return d.Missing + d.Extra + d.Changed }

// difference is a row that differs. A side that lacks it is nil.
type difference struct {
	rows    [2][]engine.Value
	columns []int // that differ, in a changed row
}

// row is the source's if there is one.
func (d difference) row() []engine.Value {
	if d.rows[sides.Source] != nil {
		return d.rows[sides.Source]
	}
	return d.rows[sides.Target]
}

// tally adds up the parts of a table.
type tally struct {
	layout layout
	rows   [2]int64
	Differences
	showRows int
	// examples holds the first few rows, in order, of each way to differ.
	examples map[string][]difference
}

func newTally(l layout, showRows int) tally {
	return tally{layout: l, Differences: Differences{ChangedColumns: map[string]int64{}}, showRows: showRows, examples: map[string][]difference{}}
}

func (t *tally) add(rows [2]int64, leftovers []leftover) {
	t.rows[sides.Source] += rows[sides.Source]
	t.rows[sides.Target] += rows[sides.Target]
	for len(leftovers) > 0 {
		key := t.layout.keyOf(leftovers[0].row)
		n := 1
		for n < len(leftovers) && t.layout.keyOf(leftovers[n].row) == key {
			n++
		}
		t.addKey(leftovers[:n])
		leftovers = leftovers[n:]
	}
}

// copies is a row that one side has so many more of.
type copies struct {
	row []engine.Value
	n   int64
}

// addKey pairs the leftovers of one key into changed rows, as far as they go. A key with a NULL identifies nothing.
func (t *tally) addKey(leftovers []leftover) {
	var source, target []copies
	for _, l := range leftovers {
		if l.balance > 0 {
			source = append(source, copies{t.layout.decode(l.row), l.balance})
		} else {
			target = append(target, copies{t.layout.decode(l.row), -l.balance})
		}
	}
	for len(source) > 0 && len(target) > 0 && !t.layout.hasNullKey(source[0].row) {
		n := min(source[0].n, target[0].n)
		t.addChanged(source[0].row, target[0].row, n)
		source, target = without(source, n), without(target, n)
	}
	for _, c := range source {
		t.Missing += c.n
		t.keep("missing", difference{rows: [2][]engine.Value{sides.Source: c.row}})
	}
	for _, c := range target {
		t.Extra += c.n
		t.keep("extra", difference{rows: [2][]engine.Value{sides.Target: c.row}})
	}
}

// without takes n copies off the first row.
func without(rows []copies, n int64) []copies {
	rows[0].n -= n
	if rows[0].n == 0 {
		return rows[1:]
	}
	return rows
}

func (t *tally) addChanged(source, target []engine.Value, n int64) {
	t.Changed += n
	d := difference{rows: [2][]engine.Value{source, target}}
	for i := range source {
		if source[i] != target[i] {
			d.columns = append(d.columns, i)
			t.ChangedColumns[t.layout.names[i]] += n
		}
	}
	if t.showRows > 0 {
		t.keep(fmt.Sprint(d.columns), d)
	}
}

// mostWays bounds the examples of a table whose rows differ in ever other columns.
const mostWays = 100

func (t *tally) keep(way string, d difference) {
	kept, known := t.examples[way]
	if t.showRows == 0 || !known && d.columns != nil && len(t.examples) >= max(mostWays, t.showRows) {
		return
	}
	i, _ := slices.BinarySearchFunc(kept, d, compareDifferences)
	if i < t.showRows {
		kept = slices.Insert(kept, i, d)
		t.examples[way] = kept[:min(len(kept), t.showRows)]
	}
}

func compareDifferences(a, b difference) int { return engine.CompareRows(a.row(), b.row()) }

// shown takes one example of each way to differ before it takes a second, so that a common fault hides no rare one.
func (t *tally) shown() []difference {
	type ranked struct {
		difference
		rank int
	}
	var all []ranked
	for _, way := range slices.Sorted(maps.Keys(t.examples)) {
		for rank, d := range t.examples[way] {
			all = append(all, ranked{d, rank})
		}
	}
	slices.SortStableFunc(all, func(a, b ranked) int { return cmp.Or(a.rank-b.rank, compareDifferences(a.difference, b.difference)) })
	shown := make([]difference, min(len(all), t.showRows))
	for i := range shown {
		shown[i] = all[i].difference
	}
	slices.SortStableFunc(shown, compareDifferences)
	return shown
}
