package provider

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/shopspring/decimal"

	"terraform-provider-rowcount/internal/check"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/gate"
	"terraform-provider-rowcount/internal/query"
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

// measure is the one place where a check or a comparison is run. A check must pass against each baseline, of
// which there may be none.
func (s *session) measure(ctx context.Context, c *tfmodel.Config, baselines []*decimal.Decimal) measurement {
	databases, err := s.databases(c)
	// A state may hold arguments that this version refuses; running half of them could pass by mistake.
	if err := errors.Join(append(c.Errors, err)...); err != nil {
		return measurement{Verdict: gate.Failure(c.Name, err)}
	}
	if c.Comparison != nil {
		o := c.Comparison.Run(ctx, databases[0], databases[1])
		return measurement{Verdict: o.Verdict, Measured: tfmodel.Measured{Comparison: &o}}
	}
	if len(baselines) == 0 {
		return measureCheck(ctx, c.Check, databases[0], nil)
	}
	first := measureCheck(ctx, c.Check, databases[0], baselines[0])
	if !first.Passed {
		return first
	}
	for _, baseline := range baselines[1:] {
		if other := measureCheck(ctx, c.Check, databases[0], baseline); !other.Passed {
			return other
		}
	}
	return first
}

func measureCheck(ctx context.Context, spec *check.Spec, db *query.Database, baseline *decimal.Decimal) measurement {
	o := spec.Run(ctx, db, baseline)
	return measurement{Verdict: o.Verdict, Measured: tfmodel.Measured{Check: &o, Baseline: baseline}}
}

// run runs a gate once, whatever its wait block says.
func (s *session) run(ctx context.Context, c *tfmodel.Config, baselines []*decimal.Decimal) outcome {
	start := time.Now()
	return outcomeOf(s.measure(ctx, c, baselines), start)
}

// wait runs a gate, and polls if it asks for that. Progress may be nil.
func (s *session) wait(ctx context.Context, c *tfmodel.Config, baselines []*decimal.Decimal, progress func(string)) outcome {
	if progress == nil {
		progress = func(string) {}
	}
	if c.Wait == nil {
		o := s.run(ctx, c, baselines)
		progress(o.Summary)
		return o
	}
	var polls []tfmodel.Poll
	poller := gate.Poller[tfmodel.Measured]{
		Wait:        *c.Wait,
		Name:        c.Name,
		Policy:      c.Policy,
		Run:         func(ctx context.Context) measurement { return s.measure(ctx, c, baselines) },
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
