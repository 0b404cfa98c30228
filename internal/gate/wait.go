package gate

import (
	"context"
	"fmt"
	"time"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/report"
)

// Wait says how to poll.
type Wait struct {
	Interval    time.Duration
	Timeout     time.Duration
	MaxAttempts int // 0 for no limit
	Consecutive int
	// Continue polls on to MaxAttempts even when the condition is met.
	Continue bool
}

// DefaultWait is an empty wait block.
var DefaultWait = Wait{Interval: 5 * time.Second, Timeout: 10 * time.Minute, Consecutive: 1}

// Clock is the time that a wait goes by.
type Clock interface {
	Now() time.Time
	After(time.Duration) <-chan time.Time
}

// RealClock is the wall clock.
type RealClock struct {
	// BeforePause, if not nil, is called at the start of each pause.
	BeforePause func()
}

// Now is time.Now.
func (RealClock) Now() time.Time { return time.Now() }

// After is time.After.
func (c RealClock) After(d time.Duration) <-chan time.Time {
	if c.BeforePause != nil {
		c.BeforePause()
	}
	return time.After(d)
}

// lastPollGrace lets a poll that starts at the deadline finish.
const lastPollGrace = 2 * time.Second

// Poll polls until the wait ends, and gives the deciding verdict. If a poll is cut off by the wait's timeout,
// its context is done when it returns, and it does not count.
func (w Wait) Poll(ctx context.Context, clock Clock, name string, poll func(ctx context.Context, attempt int) Verdict) Verdict {
	start, streak := clock.Now(), 0
	left := func() time.Duration { return w.Timeout - clock.Now().Sub(start) }
	last := Failure(name, engine.Errorf(engine.TimedOut, "the wait timed out after %s, in the middle of a query", w.Timeout))
	for attempt := 1; ; attempt++ {
		limited, cancel := context.WithTimeout(ctx, left()+lastPollGrace)
		v := poll(limited, attempt)
		cutOff := limited.Err() != nil
		cancel()
		switch {
		case ctx.Err() != nil:
			return Failure(name, ctx.Err())
		case cutOff && attempt == 1:
			return last
		case cutOff:
			return w.ranOut(last, attempt-1, 0, clock.Now().Sub(start))
		case v.Err != nil && !engine.Transient(v.Err):
			return v
		case v.Passed:
			streak++
		default:
			streak = 0
		}
		last = v
		final := attempt == w.MaxAttempts || left() <= 0
		if streak >= w.Consecutive && (final || !w.Continue) {
			return v
		}
		if final {
			return w.ranOut(v, attempt, streak, clock.Now().Sub(start))
		}
		select {
		case <-clock.After(min(w.Interval, left())):
		case <-ctx.Done():
			return Failure(name, ctx.Err())
		}
	}
}

func (w Wait) ranOut(v Verdict, polls, streak int, took time.Duration) Verdict {
	note := fmt.Sprintf("gave up after %s in %s", report.Count(int64(polls), "poll"), took.Round(100*time.Millisecond))
	if v.Passed {
		note += fmt.Sprintf(", met %d of %d times running", streak, w.Consecutive)
	}
	if v.Err != nil {
		v.Err = fmt.Errorf("%w (%s)", v.Err, note)
	}
	v.Passed, v.Summary = false, report.Annotate(v.Summary, " ("+note+")")
	return v
}
