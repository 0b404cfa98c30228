package gate

import (
	"cmp"
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

var errNoTable = errors.New("no table")

var scripted = map[byte]Verdict{
	'+': {Passed: true, Summary: "met"},
	'-': {Summary: "unmet"},
	'?': Failure("it", errNoTable),
	'!': Failure("it", errors.New("bad SQL")),
	'~': {Passed: true, Summary: "hangs until it is cut off"},
}

// scriptedPoller gives the verdict of the next character at each poll, and measures the number of the poll.
func scriptedPoller(script string, w Wait) Poller[int] {
	w.Interval = DefaultWait.Interval
	w.Timeout = cmp.Or(w.Timeout, time.Minute)
	w.Consecutive = max(w.Consecutive, 1)
	polls := 0
	return Poller[int]{
		Wait:   w,
		Name:   "it",
		Policy: Policy{OnUnmet: Fail, OnError: Fail},
		Run: func(ctx context.Context) Result[int] {
			step := script[polls]
			polls++
			if step == '~' {
				<-ctx.Done()
			}
			return Result[int]{scripted[step], polls}
		},
		Retryable:   func(err error) bool { return errors.Is(err, errNoTable) },
		AfterPoll:   func(int, Result[int]) {},
		BeforePause: func() {},
	}
}

func TestPoll(t *testing.T) {
	for _, tc := range []struct {
		script   string
		wait     Wait
		seconds  int
		deciding int
		summary  string
	}{
		{"+", Wait{}, 0, 1, "met"},
		{"?-+", Wait{}, 10, 3, "met"},
		{"-!", Wait{}, 5, 2, "it could not be checked: bad SQL"},
		{"?-", Wait{MaxAttempts: 2}, 5, 2, "unmet (gave up after 2 polls in 5s)"},
		{"-?", Wait{MaxAttempts: 2}, 5, 2, "it could not be checked: no table (gave up after 2 polls in 5s)"},
		{"----", Wait{Timeout: 12 * time.Second}, 12, 4, "unmet (gave up after 4 polls in 12s)"},
		{"+-+?++", Wait{Consecutive: 2}, 25, 6, "met"},
		{"+-+", Wait{Consecutive: 2, MaxAttempts: 3}, 10, 3, "met (gave up after 3 polls in 10s, with 1 of 2 consecutive polls passed)"},
		{"+-+", Wait{Continue: true, MaxAttempts: 3}, 10, 3, "met"},
		{"++-", Wait{Continue: true, MaxAttempts: 3}, 10, 3, "unmet (gave up after 3 polls in 10s)"},
		{"~", Wait{}, 62, 0, "it could not be checked: the wait timed out after 1m0s, in the middle of a query"},
		{"+~", Wait{Continue: true, MaxAttempts: 5}, 62, 1, "met (gave up after 1 poll in 1m2s, with 0 of 1 consecutive polls passed)"},
	} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			result := scriptedPoller(tc.script, tc.wait).Poll(t.Context())
			assert.Equal(t, tc.summary, result.Summary)
			assert.Equal(t, tc.summary == "met", result.Passed, tc.script)
			assert.Equal(t, tc.deciding, result.Measured, tc.script)
			assert.Equal(t, time.Duration(tc.seconds)*time.Second, time.Since(start), tc.script)
		})
	}
}

func TestCancellingEndsAPause(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	poller := scriptedPoller("-", Wait{})
	poller.BeforePause = cancel
	assert.ErrorIs(t, poller.Poll(ctx).Err, context.Canceled)
}

func TestAnErrorAfterAnAnswerTakesTheStricterResponse(t *testing.T) {
	for _, tc := range []struct {
		script           string
		onUnmet, onError Response
		want             Status
	}{
		{"--?", Fail, Warn, Unmet},
		{"-!", Fail, Continue, Unmet},
		{"+??", Fail, Warn, Unmet},
		{"-?~", Warn, Continue, Unmet},
		{"???", Fail, Warn, Errored},
		{"--?", Warn, Fail, Errored},
		{"--?", Warn, Warn, Errored},
	} {
		synctest.Test(t, func(t *testing.T) {
			poller := scriptedPoller(tc.script, Wait{MaxAttempts: 3, Consecutive: 2})
			poller.Policy = Policy{OnUnmet: tc.onUnmet, OnError: tc.onError}
			result := poller.Poll(t.Context())
			assert.Equal(t, tc.want, result.Status(), "%+v", tc)
			assert.Contains(t, result.Summary, "could not be checked")
		})
	}
}
