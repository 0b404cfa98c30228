package scan

import (
	"context"
	"time"

	"terraform-provider-rowcount/internal/engine"
)

const (
	// A batch starts when nobody has joined for lull, and at the latest after longestGather.
	lull          = 15 * time.Millisecond
	longestGather = 250 * time.Millisecond
	largestBatch  = 100
)

type batch struct {
	members  []*member
	lastJoin time.Time
	waiting  int
	cancel   context.CancelFunc
	ended    chan struct{}
}

type member struct {
	Request
	cost  engine.Cost
	batch *batch
	// answer is closed without a value when the count must run alone.
	answer chan int64
}

// join is called with the lock held.
func (s *Sharer) join(ctx context.Context, d engine.Dialect, t *table, r Request, cost engine.Cost) *member {
	if t.open == nil || t.open.waiting == 0 || len(t.open.members) == largestBatch {
		shared, cancel := context.WithCancel(context.WithoutCancel(ctx))
		t.open = &batch{cancel: cancel, ended: make(chan struct{})}
		go s.run(shared, d, t, t.open)
	}
	b := t.open
	m := &member{Request: r, cost: cost, batch: b, answer: make(chan int64, 1)}
	b.members, b.lastJoin = append(b.members, m), time.Now()
	b.waiting++
	return m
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

func (s *Sharer) run(ctx context.Context, d engine.Dialect, t *table, b *batch) {
	defer close(b.ended)
	defer b.cancel()
	for start, gathered := time.Now(), false; !gathered; {
		time.Sleep(lull / 5)
		s.locked(func() {
			gathered = t.asking == 0 && time.Since(b.lastJoin) >= lull || time.Since(start) >= longestGather
			if gathered && t.open == b {
				t.open = nil
			}
		})
	}
	counts := s.countTogether(ctx, d, b.members)
	for i, m := range b.members {
		if counts != nil {
			m.answer <- counts[i]
		}
		close(m.answer)
	}
}

// countTogether is nil unless one scan is cheaper and runs without a fault.
func (s *Sharer) countTogether(ctx context.Context, d engine.Dialect, members []*member) []int64 {
	if len(members) < 2 {
		return nil
	}
	columns, apart := make([]engine.SQL, len(members)), 0.0
	var predicates []engine.SQL
	for i, m := range members {
		if columns[i] = engine.Raw("count(*)"); m.Where != nil {
			columns[i], predicates = d.CountIf(m.Where), append(predicates, m.Where)
		}
		apart += m.cost.Rows
	}
	table, timeout := members[0].Table, members[0].Timeout
	sql := engine.Format("SELECT %s FROM %s", engine.Join(columns, ", "), engine.Raw(table))
	if len(predicates) == len(members) {
		// A row that nobody counts is dropped sooner here than in the aggregates.
		sql = engine.Format("%s WHERE %s", sql, engine.Join(predicates, " OR "))
	}
	// One scan may cost more than all of them, as when each reads a partition of its own.
	if cost, err := d.(engine.Planner).Cost(ctx, s.db.Runner(timeout), table, sql); err != nil || cost.Rows >= apart {
		return nil
	}
	var result quietResult
	if err := s.db.Query(ctx, sql, engine.Query{Timeout: timeout, Count: true}, &result); err != nil || result.warned || len(result.Rows) != 1 {
		return nil
	}
	counts := make([]int64, len(members))
	for i, v := range result.Rows[0] {
		var ok bool
		if counts[i], ok = v.Int64(); !ok {
			return nil
		}
	}
	return counts
}

type quietResult struct {
	engine.Result
	warned bool
}

func (r *quietResult) Warning(string) { r.warned = true }
