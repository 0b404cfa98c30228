package contents

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/query"
)

type table = [][]engine.Value

func row(values ...string) []engine.Value {
	cells := make([]engine.Value, len(values))
	for i, v := range values {
		if v != "NULL" {
			cells[i] = engine.String(v)
		}
	}
	return cells
}

// judged compares rows of the text columns k, a and b.
func judged(t *testing.T, keyWidth, memoryBytes, showRows int, source, target table) Result {
	t.Helper()
	var side Side
	for _, name := range []string{"k", "a", "b"} {
		side.Columns = append(side.Columns, query.Column{Column: engine.Column{Name: name, Kind: engine.Text}})
	}
	j := newJob(NewComparer(DefaultTuning, 1<<30, showRows), Table{Sides: [2]Side{side, side}, KeyWidth: keyWidth})
	require.NoError(t, j.judge(t.Context(), probe{rows: [2]table{source, target}}.feed, memoryBytes))
	return j.result()
}

func TestWhatCountsAsADifference(t *testing.T) {
	long := strings.Repeat("x", 1000)
	for name, tc := range map[string]struct {
		keyWidth       int
		source, target table
		want           string
	}{
		"another order":      {1, table{row("1", "a", "b"), row("2", "c", "d")}, table{row("2", "c", "d"), row("1", "a", "b")}, "{0 0 0 map[]}"},
		"lost and doubled":   {1, table{row("1", "a", "b"), row("2", "c", "d")}, table{row("1", "a", "b"), row("1", "a", "b")}, "{1 1 0 map[]}"},
		"a moved separator":  {1, table{row("1", "x|y", "z")}, table{row("1", "x", "y|z")}, "{0 0 1 map[a:1 b:1]}"},
		"null and empty":     {1, table{row("1", "NULL", "")}, table{row("1", "", "")}, "{0 0 1 map[a:1]}"},
		"swapped values":     {1, table{row("1", "a", ""), row("2", "b", "")}, table{row("1", "b", ""), row("2", "a", "")}, "{0 0 2 map[a:2]}"},
		"the end of a long":  {1, table{row("1", long+"a", "")}, table{row("1", long+"b", "")}, "{0 0 1 map[a:1]}"},
		"no key":             {0, table{row("1", "a", "b")}, table{row("1", "a", "c")}, "{1 1 0 map[]}"},
		"a null key":         {1, table{row("NULL", "a", "b")}, table{row("NULL", "a", "c")}, "{1 1 0 map[]}"},
		"a key that repeats": {1, table{row("1", "a", ""), row("1", "a", ""), row("1", "b", "")}, table{row("1", "b", ""), row("1", "c", "")}, "{1 0 1 map[a:1]}"},
	} {
		assert.Equal(t, tc.want, fmt.Sprint(judged(t, tc.keyWidth, 1<<20, 0, tc.source, tc.target).Differences), name)
	}
}

func TestLittleMemoryChangesNoResult(t *testing.T) {
	for seed := range uint64(30) {
		r := rand.New(rand.NewPCG(seed, 13))
		var source, target table
		share := []float64{0, 0.001, 0.05, 1}[seed%4]
		for i := range 3000 {
			original := row(fmt.Sprint(i), fmt.Sprint(r.IntN(9)), "")
			source = append(source, original)
			switch fault := r.Float64() / share; {
			case fault < 0.3:
			case fault < 0.6:
				target = append(target, original, original)
			case fault < 1:
				target = append(target, row(fmt.Sprint(i), "changed", ""))
			default:
				target = append(target, original)
			}
		}
		r.Shuffle(len(target), func(a, b int) { target[a], target[b] = target[b], target[a] })
		for _, keyWidth := range []int{0, 1} {
			want, got := judged(t, keyWidth, 1<<30, 3, source, target), judged(t, keyWidth, 20_000, 3, source, target)
			require.Equal(t, [2]int64{3000, int64(len(target))}, got.Rows)
			got.Fetched = want.Fetched
			require.Equal(t, want, got, "seed %d", seed)
		}
	}
}

func TestOneKeyWithMoreRowsThanFitInMemory(t *testing.T) {
	var source table
	for i := range 5000 {
		source = append(source, row("same", fmt.Sprint(i), ""))
	}
	target := slices.Clone(source[2000:])
	slices.Reverse(target)
	assert.Equal(t, "{2000 0 0 map[]}", fmt.Sprint(judged(t, 1, 20_000, 0, source, target).Differences))
}

func TestTheSampleShowsEachWayToDiffer(t *testing.T) {
	prefix := strings.Repeat("é", 40)
	source := table{row("1", "a", ""), row("2", "a", ""), row("3", "a", ""), row("4", "", prefix+"one"), row("5", "", "")}
	target := table{row("1", "A", ""), row("2", "A", ""), row("3", "A", ""), row("4", "NULL", prefix+"two"), row("6", "", "")}
	var lines []string
	for line := range strings.Lines(judged(t, 1, 1<<20, 4, source, target).Sample) {
		lines = append(lines, strings.Join(strings.Fields(line), " "))
	}
	assert.Equal(t, []string{
		"row difference source target",
		`k = "1" a "a" "A"`,
		`k = "4" a "" NULL`,
		`k = "4" b ..."ééééééééééone" ..."éééééééééétwo"`,
		`k = "5" missing on the target`,
		`k = "6" extra on the target`,
	}, lines)
}
