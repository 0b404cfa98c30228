package bench

import (
	"cmp"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
)

// timing is how long a piece of work took, and what it found. It is zero for a contender that is absent.
type timing struct {
	seconds float64
	answer  string
}

// contender does the work once. It is nil if it cannot take part, as the peer cannot on SQLite.
type contender func() timing

// medians runs the contenders in turn, ROWCOUNT_BENCH_RUNS times, and gives the median run of each.
func medians(b *testing.B, contenders ...contender) []timing {
	rounds, err := strconv.Atoi(cmp.Or(os.Getenv("ROWCOUNT_BENCH_RUNS"), "5"))
	require.NoError(b, err, "ROWCOUNT_BENCH_RUNS")
	require.Positive(b, rounds, "ROWCOUNT_BENCH_RUNS")
	runs := make([][]timing, len(contenders))
	for range rounds {
		for i, run := range contenders {
			if run != nil {
				runs[i] = append(runs[i], run())
			}
		}
	}
	middle := make([]timing, len(contenders))
	for i, timings := range runs {
		if timings != nil {
			slices.SortFunc(timings, bySeconds)
			middle[i] = timings[rounds/2]
		}
	}
	return middle
}

func bySeconds(a, b timing) int { return cmp.Compare(a.seconds, b.seconds) }

// less takes off the time of the same contender's smallest piece of work.
func (t timing) less(overhead timing) timing {
	t.seconds -= overhead.seconds
	return t
}

// requireSameAnswer passes over contenders that are absent.
func requireSameAnswer(b *testing.B, want string, timings ...timing) {
	require.NotEmpty(b, want)
	for _, t := range timings {
		if t != (timing{}) {
			require.Equal(b, want, t.answer)
		}
	}
}
