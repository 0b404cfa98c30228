// Package scan lets counts of one table that are in flight together share one scan, where that is cheaper.
package scan

import (
	"context"
	"sync"
	"time"

	"terraform-provider-rowcount/internal/connect"
	"terraform-provider-rowcount/internal/engine"
)

// stillYoung is the age up to which a scan that began alone is given up to join others.
const stillYoung = 250 * time.Millisecond

// Request is a count of one table.
type Request struct {
	Table   string     // quoted
	Where   engine.SQL // in parentheses; nil for all rows
	Pattern string     // the same for predicates that differ only in constants
	Timeout time.Duration
}

func (r Request) sql() engine.SQL {
	if r.Where == nil {
		return engine.Raw("SELECT count(*) FROM " + r.Table)
	}
	return engine.Format("SELECT count(*) FROM %s WHERE %s", engine.Raw(r.Table), r.Where)
}

// Alone counts one request by itself.
type Alone func(ctx context.Context, count engine.SQL) (int64, error)

// Sharer serves one database.
type Sharer struct {
	db *connect.DB

	mu     sync.Mutex
	tables map[tableKey]*table
}

type tableKey struct {
	name    string
	timeout time.Duration
}

// table is what is known of a table, and who is at it. It holds no counts: every answer comes from a scan
// that began after it was asked for.
type table struct {
	small    bool
	costly   bool
	cheap    map[string]bool // by pattern
	inFlight int
	asking   int           // counts whose plan is being fetched; an open batch waits for them
	company  chan struct{} // closed when a costly count is looking for company
	open     *batch
}

// New makes a Sharer.
func New(db *connect.DB) *Sharer { return &Sharer{db: db, tables: map[tableKey]*table{}} }

// Count answers as alone would. Whatever goes wrong in a shared scan, each count is then run alone, so that an
// error or a warning is only ever a count's own.
func (s *Sharer) Count(ctx context.Context, d engine.Dialect, r Request, alone Alone) (int64, error) {
	_, plans := d.(engine.Planner)
	s.mu.Lock()
	t := s.table(r)
	cheap := !plans || t.small || t.cheap[r.Pattern]
	first := t.inFlight == 0 && !t.costly
	t.inFlight++
	s.mu.Unlock()
	defer s.locked(func() { t.inFlight-- })

	switch {
	case cheap:
		return alone(ctx, r.sql())
	case first:
		return s.lead(ctx, d, t, r, alone)
	}
	m, err := s.apply(ctx, d, t, r)
	if engine.FaultOf(err) == engine.TimedOut {
		return 0, err // at a lock, which the count would only wait for again
	}
	return s.finish(ctx, m, r, alone)
}

func (s *Sharer) table(r Request) *table {
	key := tableKey{r.Table, r.Timeout}
	if s.tables[key] == nil {
		s.tables[key] = &table{cheap: map[string]bool{}, company: make(chan struct{})}
	}
	return s.tables[key]
}

func (s *Sharer) locked(f func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f()
}

// lead starts at once, so that a lone count costs no look at its plan, but gives way if company comes soon.
func (s *Sharer) lead(ctx context.Context, d engine.Dialect, t *table, r Request, alone Alone) (n int64, err error) {
	own, giveUp := context.WithCancel(ctx)
	defer giveUp()
	done, start := make(chan struct{}), time.Now()
	go func() {
		defer close(done)
		n, err = alone(own, r.sql())
	}()
	select {
	case <-done:
	case <-t.company:
		if time.Since(start) > stillYoung {
			break
		}
		if m, _ := s.apply(ctx, d, t, r); m != nil {
			giveUp()
			<-done
			return s.finish(ctx, m, r, alone)
		}
	}
	<-done
	return n, err
}

// apply asks the planner, and joins a batch if the count is a costly scan.
func (s *Sharer) apply(ctx context.Context, d engine.Dialect, t *table, r Request) (*member, error) {
	s.locked(func() { t.asking++ })
	cost, err := d.(engine.Planner).Cost(ctx, s.db.Runner(r.Timeout), r.Table, r.sql())
	s.mu.Lock()
	defer s.mu.Unlock()
	t.asking--
	if err != nil {
		return nil, err
	}
	if !cost.Scan || cost.Rows < engine.CostlyRows {
		t.cheap[r.Pattern], t.small = true, cost.Scan && !t.costly
		return nil, nil
	}
	if !t.costly {
		t.costly, t.small = true, false
		close(t.company)
	}
	return s.join(ctx, d, t, r, cost), nil
}

func (s *Sharer) finish(ctx context.Context, m *member, r Request, alone Alone) (int64, error) {
	if m != nil {
		select {
		case n, answered := <-m.answer:
			if answered {
				return n, nil
			}
		case <-ctx.Done():
			s.leave(m)
			return 0, ctx.Err()
		}
	}
	return alone(ctx, r.sql())
}
