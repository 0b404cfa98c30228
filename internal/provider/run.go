package provider

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/shopspring/decimal"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/gate"
	"terraform-provider-rowcount/internal/tfmodel"
)

// outcome is a run and the time it took.
type outcome struct {
	tfmodel.Run
	took time.Duration
}

type measurement = gate.Result[tfmodel.Measured]

func outcomeOf(m measurement, start time.Time) outcome {
	return outcome{tfmodel.Run{Verdict: m.Verdict, Measured: m.Measured}, time.Since(start)}
}

func failedOutcome(c *tfmodel.Config, err error) outcome {
	return outcome{Run: tfmodel.Run{Verdict: gate.Failure(c.Name, err)}}
}

// measure is the one place where a check or a comparison is run. The baseline may be nil.
func (s *session) measure(ctx context.Context, c *tfmodel.Config, baseline *decimal.Decimal) measurement {
	databases, err := s.databases(c)
	// A state may hold arguments that this version refuses; running half of them could pass by mistake.
	if err := errors.Join(append(c.Errors, err)...); err != nil {
		return measurement{Verdict: gate.Failure(c.Name, err)}
	}
	if c.Comparison != nil {
		o := c.Comparison.Run(ctx, databases[0], databases[1])
		return measurement{Verdict: o.Verdict, Measured: tfmodel.Measured{Comparison: &o}}
	}
	o := c.Check.Run(ctx, databases[0], baseline)
	return measurement{Verdict: o.Verdict, Measured: tfmodel.Measured{Check: &o}}
}

// run runs a gate once, whatever its wait block says.
func (s *session) run(ctx context.Context, c *tfmodel.Config, baseline *decimal.Decimal) outcome {
	start := time.Now()
	return outcomeOf(s.measure(ctx, c, baseline), start)
}

// wait runs a gate, and polls if it asks for that. Progress may be nil.
func (s *session) wait(ctx context.Context, c *tfmodel.Config, baseline *decimal.Decimal, progress func(string)) outcome {
	if progress == nil {
		progress = func(string) {}
	}
	if c.Wait == nil {
		o := s.run(ctx, c, baseline)
		progress(o.Summary)
		return o
	}
	var polls []tfmodel.Poll
	poller := gate.Poller[tfmodel.Measured]{
		Wait:        *c.Wait,
		Name:        c.Name,
		Policy:      c.Policy,
		Run:         func(ctx context.Context) measurement { return s.measure(ctx, c, baseline) },
		Retryable:   engine.Transient,
		BeforePause: func() { s.closeIdle(c) },
		AfterPoll: func(attempt int, m measurement) {
			polls = append(polls, pollOf(attempt, m))
			message := fmt.Sprintf("poll %d: %s", attempt, m.Headline())
			slog.InfoContext(ctx, message)
			progress(message)
		},
	}
	if s.overridden(c) {
		poller.MaxAttempts = 1
	}
	start := time.Now()
	o := outcomeOf(poller.Poll(ctx), start)
	o.Polls = polls
	return o
}

func pollOf(attempt int, m measurement) tfmodel.Poll {
	poll := tfmodel.Poll{Attempt: int64(attempt), Passed: m.Passed}
	if m.Measured.Check != nil {
		poll.RowCount = m.Measured.Check.RowCount
	}
	return poll
}

func (s *session) closeIdle(c *tfmodel.Config) {
	databases, _ := s.databases(c) // the polls report the error
	for _, db := range databases {
		db.CloseIdle()
	}
}
