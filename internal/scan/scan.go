// Package scan lets aggregates of one table that are in flight together share one scan, where that is cheaper.
//
// The first request for a table runs at once, so that a lone check costs no look at its plan. A request that
// arrives while another is in flight asks the planner what it costs. If it would read a large table whole, it opens
// a batch, which later requests join, and so does the first if it has only just begun. When no more arrive, the
// batch runs as one statement with every member's aggregates side by side. If that fails or warns, each member runs
// alone, so that an error is only ever a request's own.
//
// Nothing is cached but what the planner said: every answer comes from a scan that began after it was asked for.
package scan

import (
	"context"
	"sync"
	"time"

	"terraform-provider-rowcount/internal/engine"
)

// Database is where scans run.
type Database interface {
	// Cost asks the planner about a statement that aggregates one table.
	Cost(ctx context.Context, table string, statement engine.SQL, timeout time.Duration) (engine.Cost, error)
	// Row runs a statement that aggregates all its rows into one. A server's warning is an error.
	Row(ctx context.Context, statement engine.SQL, timeout time.Duration) ([]engine.Value, error)
}

// Request is some aggregates of one table.
type Request struct {
	Table   string // quoted
	Timeout time.Duration
	// Statement computes the aggregates without sharing, and Alone runs it.
	Statement engine.SQL
	Alone     func(context.Context) ([]engine.Value, error)
	// Aggregates give the same values when they are computed over all rows of the table.
	Aggregates []engine.SQL
	// Filter holds for each row that the aggregates count. Nil is all rows.
	Filter engine.SQL
	// Pattern is the same for requests that differ only in their constants.
	Pattern string
}

// Batching says when a batch starts.
type Batching struct {
	// Window is how long a batch waits after it opens, and after each request arrives, for one more. MaxWait is how
	// long it waits in all.
	Window, MaxWait time.Duration
	// MaxAggregates starts a batch at once.
	MaxAggregates int
	// MaxRestartAge is how long after it began a request that runs alone is still given up to join a batch.
	// With 0, no request begins without asking the planner.
	MaxRestartAge time.Duration
}

// DefaultBatching suits Terraform, which sends ten requests within a few milliseconds.
var DefaultBatching = Batching{
	Window: 15 * time.Millisecond, MaxWait: 250 * time.Millisecond, MaxAggregates: 100, MaxRestartAge: 250 * time.Millisecond,
}

// Sharer serves one database.
type Sharer struct {
	db       Database
	batching Batching

	mu     sync.Mutex
	tables map[tableKey]*table
}

// tableKey keeps requests with different timeouts apart.
type tableKey struct {
	name    string
	timeout time.Duration
}

// table is what the planner has said of a table, and the requests for it. The Sharer's lock guards it.
type table struct {
	small       bool
	costly      bool
	cheap       map[string]bool // by pattern
	inFlight    int
	lastArrival time.Time     // of a request that may join a batch
	planning    int           // requests whose plan is being fetched; an open batch waits for them
	batchOpened chan struct{} // closed when the table is found to be costly
	open        *batch
}

// New makes a Sharer.
func New(db Database, batching Batching) *Sharer {
	return &Sharer{db: db, batching: batching, tables: map[tableKey]*table{}}
}

// Aggregate answers as the request's Alone would.
func (s *Sharer) Aggregate(ctx context.Context, r Request) ([]engine.Value, error) {
	s.mu.Lock()
	t := s.table(r)
	cheap := t.small || t.cheap[r.Pattern] || len(r.Aggregates) >= s.batching.MaxAggregates
	first := t.inFlight == 0 && !t.costly && s.batching.MaxRestartAge > 0
	t.inFlight++
	if !cheap {
		t.lastArrival = time.Now()
	}
	s.mu.Unlock()
	defer s.locked(func() { t.inFlight-- })

	switch {
	case cheap:
		return r.Alone(ctx)
	case first:
		return s.runFirst(ctx, t, r)
	}
	m, err := s.joinIfCostly(ctx, t, r)
	switch {
	case engine.FaultOf(err) == engine.TimedOut:
		return nil, err // at a lock, which the request would only wait for again
	case m == nil:
		return r.Alone(ctx)
	}
	return s.await(ctx, m)
}

func (s *Sharer) table(r Request) *table {
	key := tableKey{r.Table, r.Timeout}
	if s.tables[key] == nil {
		s.tables[key] = &table{cheap: map[string]bool{}, batchOpened: make(chan struct{})}
	}
	return s.tables[key]
}

func (s *Sharer) locked(f func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f()
}

// runFirst runs a request alone, but gives that up to join a batch that opens soon.
func (s *Sharer) runFirst(ctx context.Context, t *table, r Request) ([]engine.Value, error) {
	own, giveUp := context.WithCancel(ctx)
	defer giveUp()
	start := time.Now()
	done := make(chan answer, 1)
	go func() {
		values, err := r.Alone(own)
		done <- answer{values, err}
	}()
	select {
	case a := <-done:
		return a.values, a.err
	case <-t.batchOpened:
	}
	if time.Since(start) <= s.batching.MaxRestartAge {
		if m, _ := s.joinIfCostly(ctx, t, r); m != nil { // after an error it just runs on
			giveUp()
			<-done
			return s.await(ctx, m)
		}
	}
	a := <-done
	return a.values, a.err
}

// joinIfCostly asks the planner. It gives nil for a request that is better run alone.
func (s *Sharer) joinIfCostly(ctx context.Context, t *table, r Request) (*member, error) {
	s.locked(func() { t.planning++ })
	cost, err := s.db.Cost(ctx, r.Table, r.Statement, r.Timeout)
	s.mu.Lock()
	defer s.mu.Unlock()
	t.planning--
	if err != nil {
		return nil, err
	}
	if !cost.Scan || cost.Rows < engine.CostlyRows {
		t.cheap[r.Pattern] = true
		t.small = cost.Scan && !t.costly
		return nil, nil
	}
	if !t.costly {
		t.costly, t.small = true, false
		close(t.batchOpened)
	}
	return s.join(ctx, t, r, cost), nil
}
