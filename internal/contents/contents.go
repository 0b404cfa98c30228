// Package contents compares the rows of two tables, on any two engines, in bounded memory.
//
// The judge is always a matcher. It takes the rows of both sides in any order, in their normal form, and cancels
// equal ones against each other. What is left over differs.
//
// A table's first rows are fetched as a probe, which for a small table is all the work. A larger one is cut into
// slices by its key, if that is an indexed integer on both sides, so that slices run in parallel, and so that the
// comparison can stop early. If the probe came slowly, the servers first sum a hash of each row in each of many
// buckets, and only the buckets whose sums differ are fetched. Digests of a slice's rows in order are so cheap
// that they are tried before either, where the servers have them. A hash thus saves work, and judges nothing.
package contents

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/query"
	"terraform-provider-rowcount/internal/tolerance"
)

// Table is a table on both sides.
type Table struct {
	// Name is for logs.
	Name  string
	Sides [2]Side
	// KeyWidth is how many of the columns, from the first, are the key. It is 0 for no key.
	KeyWidth int
	// Indexed says that on both sides the first column leads the primary key.
	Indexed   bool
	Tolerance tolerance.Tolerance
}

// Side is a table's rows on one side.
type Side struct {
	Rows *query.Relation
	// Columns are comparable, and in the same order on both sides.
	Columns []query.Column
	// Zone is that of timestamps that have none. Nil is UTC.
	Zone *time.Location
	// Explain says in an error which table and side it is about.
	Explain func(error) error
}

func (s Side) expressions() []engine.SQL {
	expressions := make([]engine.SQL, len(s.Columns))
	for i, column := range s.Columns {
		expressions[i] = column.SQL
	}
	return expressions
}

// Tuning holds the sizes that only change how long a comparison takes.
type Tuning struct {
	// ProbeRows is the size of a probe, and SlowProbe the time from which the servers are asked for sums of hashes.
	ProbeRows  int
	SlowProbe  time.Duration
	SliceRows  int
	UseDigests bool
	// SliceBuckets and TableBuckets are the number of hashes for a slice, and for a table that has no slices.
	// FineBuckets is for a slice in which most of the first differ. They are primes, so that keys in regular steps
	// are spread evenly.
	SliceBuckets, TableBuckets, FineBuckets int64
	// MemoryBytes is for all the rows that wait for their match, in all tables together.
	MemoryBytes int
}

// DefaultTuning was measured on a million rows of ten columns.
var DefaultTuning = Tuning{
	ProbeRows: 1000, SlowProbe: 12 * time.Millisecond, SliceRows: 1 << 15, UseDigests: true, MemoryBytes: 32 << 20,
	SliceBuckets: 127, TableBuckets: 4093, FineBuckets: 16381,
}

// slicesAtOnce keeps both servers and the provider busy. Each slice has an equal share of the memory.
const slicesAtOnce = 4

// Comparer compares the tables of one comparison, which share its memory.
type Comparer struct {
	tuning Tuning
	// maxRows is how many rows must differ before a comparison may stop.
	maxRows  int64
	showRows int
	shares   *semaphore.Weighted
}

// NewComparer keeps showRows differing rows of each table.
func NewComparer(tuning Tuning, maxRows, showRows int) *Comparer {
	return &Comparer{tuning: tuning, maxRows: int64(maxRows), showRows: showRows, shares: semaphore.NewWeighted(slicesAtOnce)}
}

// Compare compares one table. It is safe for concurrent use.
func (c *Comparer) Compare(ctx context.Context, t Table) (Result, error) {
	j := newJob(c, t)
	defer j.logProgress(ctx)()
	err := j.run(ctx)
	if errors.Is(err, errEnough) {
		return j.stoppedResult(ctx)
	}
	if err != nil {
		return Result{}, err
	}
	return j.result(), nil
}

func (j *job) run(ctx context.Context) error {
	p, err := j.probe(ctx)
	if err != nil {
		return err
	}
	if p.whole {
		return j.judge(ctx, p.feed, probeBytes*4)
	}
	j.fetchesSlowly = p.took >= j.tuning.SlowProbe
	j.hashes = newHashes(j.Table)
	if !j.canSlice() {
		return j.withShares(ctx, slicesAtOnce, func() error { return j.compareUnsliced(ctx) })
	}
	if j.tuning.UseDigests {
		j.digests = newDigests(j.Table, j.hashes)
	}
	slices, ctx := errgroup.WithContext(ctx)
	slices.SetLimit(slicesAtOnce + 1) // one is the loop that finds them
	slices.Go(func() error {
		for slice, err := range j.slices(ctx) {
			if err != nil {
				return err
			}
			slices.Go(func() error {
				return j.withShares(ctx, 1, func() error { return j.compareSlice(ctx, slice) })
			})
		}
		return nil
	})
	return slices.Wait()
}

func (c *Comparer) withShares(ctx context.Context, n int64, work func() error) error {
	if err := c.shares.Acquire(ctx, n); err != nil {
		return err
	}
	defer c.shares.Release(n)
	return work()
}
