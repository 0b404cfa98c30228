package scan

import (
	"context"
	"errors"
	"time"

	"terraform-provider-rowcount/internal/engine"
)

// batch is requests that will share a scan. The Sharer's lock guards it until it starts.
type batch struct {
	members    []*member
	aggregates int
	waiting    int
	cancel     context.CancelFunc
	ended      chan struct{}
}

type member struct {
	Request
	cost   engine.Cost
	batch  *batch
	answer chan answer
}

type answer struct {
	values []engine.Value
	err    error
}

var errNotShared = errors.New("the requests are better run one by one")

// join is called with the lock held.
func (s *Sharer) join(ctx context.Context, t *table, r Request, cost engine.Cost) *member {
	if t.open == nil || t.open.waiting == 0 || s.isFull(t.open) {
		// The scan must outlive the request that happened to open it.
		shared, cancel := context.WithCancel(context.WithoutCancel(ctx))
		t.open = &batch{cancel: cancel, ended: make(chan struct{})}
		go s.run(shared, t, t.open)
	}
	b := t.open
	m := &member{Request: r, cost: cost, batch: b, answer: make(chan answer, 1)}
	b.members = append(b.members, m)
	b.aggregates += len(r.Aggregates)
	b.waiting++
	return m
}

func (s *Sharer) isFull(b *batch) bool { return b.aggregates >= s.batching.MaxAggregates }

func (s *Sharer) await(ctx context.Context, m *member) ([]engine.Value, error) {
	select {
	case a := <-m.answer:
		// A scan that timed out has used up the member's time as well.
		if a.err == nil || engine.FaultOf(a.err) == engine.TimedOut {
			return a.values, a.err
		}
		return m.Alone(ctx)
	case <-ctx.Done():
		s.leave(m)
		return nil, ctx.Err()
	}
}

// leave ends the scan, on the server too, if nobody else waits for it.
func (s *Sharer) leave(m *member) {
	var last bool
	s.locked(func() {
		m.batch.waiting--
		last = m.batch.waiting == 0
	})
	if last {
		m.batch.cancel()
		<-m.batch.ended
	}
}

func (s *Sharer) run(ctx context.Context, t *table, b *batch) {
	defer close(b.ended)
	defer b.cancel()
	s.gather(t, b)
	values, err := s.scanOnce(ctx, b.members)
	for _, m := range b.members {
		if err != nil {
			m.answer <- answer{err: err}
			continue
		}
		n := len(m.Aggregates)
		m.answer <- answer{values: values[:n:n]}
		values = values[n:]
	}
}

// gatherTick is how often a batch looks whether it should start.
const gatherTick = 2 * time.Millisecond

// gather returns when the batch is closed to further requests.
func (s *Sharer) gather(t *table, b *batch) {
	start := time.Now()
	for closed := false; !closed; {
		time.Sleep(gatherTick)
		s.locked(func() {
			quiet := t.planning == 0 && min(time.Since(start), time.Since(t.lastArrival)) >= s.batching.Window
			closed = quiet || s.isFull(b) || b.waiting == 0 || time.Since(start) >= s.batching.MaxWait
			if closed && t.open == b {
				t.open = nil
			}
		})
	}
}

// scanOnce gives every member's values in a row.
func (s *Sharer) scanOnce(ctx context.Context, members []*member) ([]engine.Value, error) {
	if len(members) < 2 {
		return nil, errNotShared
	}
	var aggregates, filters []engine.SQL
	var costApart float64
	for _, m := range members {
		aggregates = append(aggregates, m.Aggregates...)
		if m.Filter != nil {
			filters = append(filters, m.Filter)
		}
		costApart += m.cost.Rows
	}
	table, timeout := members[0].Table, members[0].Timeout
	statement := engine.Format("SELECT %s FROM %s", engine.Join(aggregates, ", "), engine.Raw(table))
	if len(filters) == len(members) {
		// A row that nobody counts is dropped sooner here than in the aggregates.
		statement = engine.Format("%s WHERE %s", statement, engine.Join(filters, " OR "))
	}
	cost, err := s.db.Cost(ctx, table, statement, timeout)
	if err != nil {
		return nil, err
	}
	// One scan may cost more than all of them, as when each reads a partition of its own.
	if cost.Rows >= costApart {
		return nil, errNotShared
	}
	return s.db.Row(ctx, statement, timeout)
}
