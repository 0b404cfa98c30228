package contents

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/query"
	"terraform-provider-rowcount/internal/sides"
)

// job is the comparison of one table. Its parts may run at the same time.
type job struct {
	*Comparer
	Table
	layout layout
	// hashes and digests are nil if the servers cannot give them.
	hashes  *hashes
	digests *digests
	// fetchesSlowly says that rows take longer to fetch than to hash one by one.
	fetchesSlowly bool
	// differsDensely says that the last slice had enough differing rows to spoil most large buckets.
	differsDensely atomic.Bool
	// hasJudgedSlice says that some slice has been compared to its end.
	hasJudgedSlice atomic.Bool

	// fetched and hashed count rows, for the log.
	fetched, hashed atomic.Int64

	mu    sync.Mutex
	tally tally
	// counts is the number of rows on each side, once that was needed before the end.
	counts *[2]int64
}

func newJob(c *Comparer, t Table) *job {
	l := newLayout(t)
	return &job{Comparer: c, Table: t, layout: l, tally: newTally(l, c.showRows)}
}

// part is some of a table's rows on both sides. Rows with equal keys are in the same part.
type part = [2]*query.Relation

func (j *job) relations() part { return part{j.Sides[sides.Source].Rows, j.Sides[sides.Target].Rows} }

// feed hands all rows of one side of a part to a function. It may be called again.
type feed func(ctx context.Context, side int, take func(row []engine.Value) error) error

func (j *job) selection(side int) query.Selection {
	s := query.Selection{Columns: j.Sides[side].expressions()}
	for _, column := range j.Sides[side].Columns {
		s.HasReals = s.HasReals || column.FloatBits == 32
	}
	return s
}

func (j *job) fetch(p part) feed {
	return func(ctx context.Context, side int, take func([]engine.Value) error) error {
		for row, err := range p[side].Rows(j.selection(side)).All(ctx) {
			if err != nil {
				return j.Sides[side].Explain(err)
			}
			if err := take(row); err != nil {
				return err
			}
		}
		return nil
	}
}

// judge adds the differences in a part to the tally. It ends with errEnough once enough are known.
func (j *job) judge(ctx context.Context, rows feed, memoryBytes int) error {
	m := newMatcher(j.layout, memoryBytes)
	for !m.done {
		counts, err := sides.Both(ctx, func(ctx context.Context, side int) (int64, error) { return j.pour(ctx, rows, side, m) })
		if err != nil {
			return err
		}
		if m.passes > 0 {
			counts = [2]int64{} // these rows have been counted
		}
		if err := j.add(ctx, counts, m.endPass()); err != nil {
			return err
		}
	}
	return nil
}

// pour gives one side's rows to the matcher, in batches, so that the two sides seldom wait for each other.
func (j *job) pour(ctx context.Context, rows feed, side int, m *matcher) (int64, error) {
	var count int64
	var b batch
	flush := func() {
		m.add(side, &b)
		j.fetched.Add(int64(len(b.rows)))
		b.reset()
	}
	err := rows(ctx, side, func(row []engine.Value) error {
		count++
		j.layout.encode(&b, side, row)
		if b.isFull() {
			flush()
		}
		return nil
	})
	if err != nil {
		return 0, err
	}
	flush()
	return count, nil
}

// errEnough ends a comparison that cannot pass any more, and has found more differences than anyone would read.
var errEnough = errors.New("enough rows differ")

// add counts rows that were judged or proved equal, and the differences among them.
func (j *job) add(ctx context.Context, rows [2]int64, leftovers []leftover) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.tally.add(rows, leftovers)
	differing := j.tally.Total()
	if differing <= j.maxRows {
		return nil
	}
	var sourceRows int64
	if j.Tolerance.Percent != nil {
		counts, err := j.count(ctx)
		if err != nil {
			return err
		}
		sourceRows = counts[sides.Source]
	}
	if j.Tolerance.Allows(differing, sourceRows) {
		return nil
	}
	return errEnough
}

// seemsEqual says that slices have been compared, and that no row differed.
func (j *job) seemsEqual() bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.hasJudgedSlice.Load() && j.tally.Total() == 0
}

// count is called with the lock held, or when no part runs any more.
func (j *job) count(ctx context.Context) ([2]int64, error) {
	if j.counts == nil {
		counts, err := sides.Both(ctx, func(ctx context.Context, side int) (int64, error) {
			n, err := j.Sides[side].Rows.Count(ctx)
			return n, j.Sides[side].Explain(err)
		})
		if err != nil {
			return [2]int64{}, err
		}
		j.counts = &counts
	}
	return *j.counts, nil
}

func (j *job) result() Result {
	return Result{Rows: j.tally.rows, Differences: j.tally.Differences, Sample: j.tally.sample(), Fetched: j.fetched.Load()}
}

func (j *job) stoppedResult(ctx context.Context) (Result, error) {
	counts, err := j.count(ctx)
	if err != nil {
		return Result{}, err
	}
	result := j.result()
	result.Rows, result.Stopped = counts, true
	return result, nil
}

const progressInterval = 5 * time.Second

// logProgress logs until the function that it gives is called, and once more then.
func (j *job) logProgress(ctx context.Context) (stop func()) {
	start := time.Now()
	log := func(state string) {
		slog.InfoContext(ctx, fmt.Sprintf("table %s: %s %s; %d rows hashed and %d fetched, on both sides together",
			j.Name, state, time.Since(start).Round(time.Millisecond), j.hashed.Load(), j.fetched.Load()))
	}
	ticker, stopped := time.NewTicker(progressInterval), make(chan struct{})
	go func() {
		for {
			select {
			case <-ticker.C:
				log("comparing for")
			case <-stopped:
				return
			}
		}
	}()
	return func() {
		ticker.Stop()
		close(stopped)
		log("ended after")
	}
}
