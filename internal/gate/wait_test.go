package gate

import (
	"cmp"
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-rowcount/internal/engine"
)

// fakeClock jumps to the end of each pause.
type fakeClock struct{ now time.Time }

func (c *fakeClock) Now() time.Time { return c.now }

func (c *fakeClock) After(d time.Duration) <-chan time.Time {
	c.now = c.now.Add(d)
	done := make(chan time.Time, 1)
	done <- c.now
	return done
}

var scripted = map[byte]Verdict{
	'+': {Passed: true, Summary: "met"},
	'-': {Summary: "unmet"},
	'?': Failure("it", engine.Errorf(engine.MissingTable, "no table")),
	'!': Failure("it", errors.New("bad SQL")),
}

func TestPoll(t *testing.T) {
	for _, tc := range []struct {
		script  string // one character for each poll that must happen
		wait    Wait
		seconds int
		summary string
	}{
		{"+", Wait{}, 0, "met"},
		{"?-+", Wait{}, 10, "met"},
		{"-!", Wait{}, 5, "it could not be checked: bad SQL"},
		{"?-", Wait{MaxAttempts: 2}, 5, "unmet (gave up after 2 polls in 5s)"},
		{"-?", Wait{MaxAttempts: 2}, 5, "it could not be checked: no table (gave up after 2 polls in 5s)"},
		{"----", Wait{Timeout: 12 * time.Second}, 12, "unmet (gave up after 4 polls in 12s)"},
		{"+-+?++", Wait{Consecutive: 2}, 25, "met"},
		{"+-+", Wait{Consecutive: 2, MaxAttempts: 3}, 10, "met (gave up after 3 polls in 10s, met 1 of 2 times running)"},
		{"+-+", Wait{Continue: true, MaxAttempts: 3}, 10, "met"},
		{"++-", Wait{Continue: true, MaxAttempts: 3}, 10, "unmet (gave up after 3 polls in 10s)"},
	} {
		w, clock, polls := tc.wait, &fakeClock{}, 0
		w.Interval, w.Timeout, w.Consecutive = DefaultWait.Interval, cmp.Or(w.Timeout, time.Hour), max(w.Consecutive, 1)
		v := w.Poll(t.Context(), clock, "it", func(_ context.Context, attempt int) Verdict {
			polls = attempt
			return scripted[tc.script[attempt-1]]
		})
		assert.Equal(t, tc.summary, v.Summary)
		assert.Equal(t, tc.summary == "met", v.Passed, tc.script)
		assert.Len(t, tc.script, polls)
		assert.Equal(t, tc.seconds, int(clock.now.Sub(time.Time{}).Seconds()), tc.script)
	}
}

func TestAWaitsTimeoutCutsAPollOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hangingAt := func(n int) Verdict {
			w := Wait{Interval: time.Second, Timeout: time.Minute, Consecutive: 1, Continue: true, MaxAttempts: 5}
			return w.Poll(t.Context(), RealClock{}, "it", func(ctx context.Context, attempt int) Verdict {
				if attempt == n {
					<-ctx.Done()
				}
				return scripted['+']
			})
		}
		require.ErrorContains(t, hangingAt(1).Err, "the wait timed out after 1m0s")
		assert.False(t, hangingAt(2).Passed, "an old poll must not pass the gate")
	})
}
