package gate

import (
	"context"
	"fmt"
	"time"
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

// NeedsSeveralPolls reports a wait that one passing run does not satisfy.
func (w Wait) NeedsSeveralPolls() bool { return w.Consecutive > 1 || w.Continue && w.MaxAttempts > 1 }

// lastPollGrace lets a poll that starts at the deadline finish.
const lastPollGrace = 2 * time.Second

// Result is a verdict and the measurements that it was drawn from.
type Result[T any] struct {
	Verdict
	Measured T
}

// Poller runs one gate until its wait ends.
type Poller[T any] struct {
	Wait
	Name   string
	Policy Policy
	// Run runs the gate once.
	Run func(context.Context) Result[T]
	// Retryable reports an error that may go away with time.
	Retryable func(error) bool
	// AfterPoll is told of each poll that ran to its end, counting from 1.
	AfterPoll func(attempt int, result Result[T])
	// BeforePause is called at the start of each pause.
	BeforePause func()
}

// Poll returns the result that decides the wait. A poll that the wait's timeout cuts off does not count.
func (p Poller[T]) Poll(ctx context.Context) Result[T] {
	start := time.Now()
	deadline := start.Add(p.Timeout)
	// answered is the last result that was not an error.
	var last, answered *Result[T]
	streak := 0
	for attempt := 1; ; attempt++ {
		limited, cancel := context.WithDeadline(ctx, deadline.Add(lastPollGrace))
		result := p.Run(limited)
		cutOff := limited.Err() != nil
		cancel()
		switch {
		case ctx.Err() != nil:
			return p.failure(ctx.Err())
		case cutOff && attempt == 1:
			return p.failure(fmt.Errorf("the wait timed out after %s, in the middle of a query", p.Timeout))
		case cutOff:
			return p.giveUp(p.deciding(*last, answered), attempt-1, 0, start)
		}
		p.AfterPoll(attempt, result)
		last = &result
		if result.Err == nil {
			answered = last
		}
		switch {
		case result.Err != nil && !p.Retryable(result.Err):
			return p.deciding(result, answered)
		case result.Passed:
			streak++
		default:
			streak = 0
		}
		final := attempt == p.MaxAttempts || time.Until(deadline) <= 0
		if streak >= p.Consecutive && (final || !p.Continue) {
			return result
		}
		if final {
			return p.giveUp(p.deciding(result, answered), attempt, streak, start)
		}
		p.BeforePause()
		select {
		case <-time.After(min(p.Interval, time.Until(deadline))):
		case <-ctx.Done():
			return p.failure(ctx.Err())
		}
	}
}

func (p Poller[T]) failure(err error) Result[T] { return Result[T]{Verdict: Failure(p.Name, err)} }

// deciding is the last result, unless that is an error which on_error would let through more easily than on_unmet.
// A server that dies must not open a gate that was shut for as long as the server answered.
func (p Poller[T]) deciding(last Result[T], answered *Result[T]) Result[T] {
	onError := p.Policy.Response(Errored)
	if last.Err == nil || answered == nil || Stricter(onError, p.Policy.OnUnmet) == onError {
		return last
	}
	unmet := *answered
	unmet.Passed = false
	unmet.annotate("then it could not be checked: " + last.Err.Error())
	return unmet
}

// giveUp turns the last result into that of a wait that ran out.
func (p Poller[T]) giveUp(result Result[T], attempts, streak int, start time.Time) Result[T] {
	polls := "polls"
	if attempts == 1 {
		polls = "poll"
	}
	note := fmt.Sprintf("gave up after %d %s in %s", attempts, polls, time.Since(start).Round(100*time.Millisecond))
	if result.Passed {
		note += fmt.Sprintf(", with %d of %d consecutive polls passed", streak, p.Consecutive)
	}
	if result.Err != nil {
		result.Err = fmt.Errorf("%w (%s)", result.Err, note)
	}
	result.annotate(note)
	result.Passed = false
	return result
}
