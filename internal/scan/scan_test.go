package scan

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"terraform-provider-rowcount/internal/engine"
)

const scanTime = time.Second

// slowTable takes scanTime for any statement, in the test's own time. Each aggregate's value is its bound value.
type slowTable struct {
	cost          engine.Cost
	sharedErr     error
	shared, alone atomic.Int32 // scans that ran to their end
}

func (s *slowTable) Cost(context.Context, string, engine.SQL, time.Duration) (engine.Cost, error) {
	return s.cost, nil
}

func (s *slowTable) Row(ctx context.Context, statement engine.SQL, _ time.Duration) ([]engine.Value, error) {
	if err := scan(ctx, &s.shared); err != nil || s.sharedErr != nil {
		return nil, errors.Join(err, s.sharedErr)
	}
	return statement.Values(), nil
}

func scan(ctx context.Context, finished *atomic.Int32) error {
	select {
	case <-time.After(scanTime):
		finished.Add(1)
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// ask sends a request at each of the delays, and gives "ok" or the error of each.
func (s *slowTable) ask(t *testing.T, delays ...time.Duration) string {
	t.Helper()
	sharer, outcomes := New(s, DefaultBatching), make([]string, len(delays))
	var requests sync.WaitGroup
	for i, delay := range delays {
		requests.Go(func() {
			time.Sleep(delay)
			want := []engine.Value{engine.Int(int64(i)), engine.Int(int64(-i))}
			values, err := sharer.Aggregate(t.Context(), Request{
				Aggregates: []engine.SQL{engine.Bound(want[0]), engine.Bound(want[1])},
				Alone:      func(ctx context.Context) ([]engine.Value, error) { return want, scan(ctx, &s.alone) },
			})
			if err != nil {
				outcomes[i] = err.Error()
				return
			}
			outcomes[i] = "ok"
			assert.Equal(t, want, values)
		})
	}
	requests.Wait()
	return strings.Join(outcomes, " ")
}

func TestWhichRequestsShareAScan(t *testing.T) {
	const ms = time.Millisecond
	costly := engine.Cost{Scan: true, Rows: engine.CostlyRows}
	for name, tc := range map[string]struct {
		cost          engine.Cost
		sharedErr     error
		delays        []time.Duration
		shared, alone int32
		outcomes      string
	}{
		"a lone request":       {costly, nil, []time.Duration{0}, 0, 1, "ok"},
		"a burst":              {costly, nil, []time.Duration{0, ms, 10 * ms, 20 * ms}, 1, 0, "ok ok ok ok"},
		"one that comes late":  {costly, nil, []time.Duration{0, ms, 100 * ms}, 1, 1, "ok ok ok"},
		"the first is far on":  {costly, nil, []time.Duration{0, 500 * ms, 501 * ms}, 1, 1, "ok ok ok"},
		"look-ups":             {engine.Cost{}, nil, []time.Duration{0, ms, 2 * ms}, 0, 3, "ok ok ok"},
		"a small table":        {engine.Cost{Scan: true, Rows: 10}, nil, []time.Duration{0, ms, 2 * ms}, 0, 3, "ok ok ok"},
		"the shared one fails": {costly, errors.New("bad"), []time.Duration{0, ms}, 1, 2, "ok ok"},
		"it times out":         {costly, engine.Errorf(engine.TimedOut, "late"), []time.Duration{0, ms}, 1, 0, "late late"},
	} {
		synctest.Test(t, func(t *testing.T) {
			table := &slowTable{cost: tc.cost, sharedErr: tc.sharedErr}
			assert.Equal(t, tc.outcomes, table.ask(t, tc.delays...), name)
			assert.Equal(t, [2]int32{tc.shared, tc.alone}, [2]int32{table.shared.Load(), table.alone.Load()}, name)
		})
	}
}

func TestAScanEndsOnlyWhenNobodyWaitsForIt(t *testing.T) {
	for leaving, finished := range map[int]int32{1: 1, 2: 0} {
		synctest.Test(t, func(t *testing.T) {
			table := &slowTable{cost: engine.Cost{Scan: true, Rows: engine.CostlyRows}}
			sharer := New(table, Batching{Window: time.Hour, MaxWait: time.Hour, MaxAggregates: 2})
			impatient, cancel := context.WithTimeout(t.Context(), scanTime/2)
			defer cancel()
			var requests sync.WaitGroup
			for i, ctx := range []context.Context{impatient, impatient, t.Context()}[2-leaving:][:2] {
				requests.Go(func() {
					_, err := sharer.Aggregate(ctx, Request{Aggregates: []engine.SQL{engine.Bound(engine.Int(1))}})
					assert.Equal(t, i < leaving, err != nil)
				})
			}
			requests.Wait()
			assert.Equal(t, finished, table.shared.Load())
		})
	}
}
