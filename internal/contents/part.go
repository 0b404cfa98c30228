package contents

import (
	"context"
	"log/slog"
	"maps"
	"slices"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/sides"
)

// comparePart fetches the rows that the servers' hashes do not prove equal.
func (j *job) comparePart(ctx context.Context, p part, buckets int64, memoryBytes int) error {
	if j.hashes == nil || j.hashes.failed.Load() {
		return j.judge(ctx, j.fetch(p), memoryBytes)
	}
	sums, err := sides.Both(ctx, func(ctx context.Context, side int) (map[int64]bucketSum, error) {
		sums, err := j.hashes.sums(ctx, p, side, buckets)
		return sums, j.Sides[side].Explain(err)
	})
	if err != nil && engine.FaultOf(err) == engine.Failed && ctx.Err() == nil {
		// Servers limit the length of a text and the size of an expression. A fault of the table itself shows again.
		slog.InfoContext(ctx, "table "+j.Name+": a server could not hash its rows, so they are fetched")
		j.hashes.failed.Store(true)
		return j.judge(ctx, j.fetch(p), memoryBytes)
	}
	if err != nil {
		return err
	}
	equalRows, differing := differingBuckets(sums)
	j.hashed.Add(2 * equalRows)
	if err := j.add(ctx, [2]int64{equalRows, equalRows}, nil); err != nil {
		return err
	}
	for _, wanted := range j.portions(differing) {
		if err := j.judge(ctx, j.fetch(j.hashes.inBuckets(p, buckets, wanted)), memoryBytes); err != nil {
			return err
		}
	}
	return nil
}

// differingBuckets gives the rows of one side in the buckets that are equal, and those of the larger side in each other.
func differingBuckets(sums [2]map[int64]bucketSum) (equalRows int64, differing map[int64]int64) {
	differing = map[int64]int64{}
	for side := range sums {
		for bucket, own := range sums[side] {
			switch {
			case sums[sides.Source][bucket] != sums[sides.Target][bucket]:
				differing[bucket] = max(differing[bucket], own.rows)
			case side == sides.Source:
				equalRows += own.rows
			}
		}
	}
	return equalRows, differing
}

// The first portion is this many times the rows that must differ for a stop, and each is larger than the last.
const firstPortion, portionGrowth = 12, 8

// portions are the buckets to fetch, in steps. Each step costs a scan, but may show that the rest is not needed.
func (j *job) portions(differing map[int64]int64) [][]int64 {
	var portions [][]int64
	size, room := firstPortion*j.maxRows, int64(0)
	for _, bucket := range slices.Sorted(maps.Keys(differing)) {
		if portions == nil || room <= 0 && j.hashes.keyIsExact {
			portions = append(portions, nil)
			room, size = size, size*portionGrowth
		}
		last := len(portions) - 1
		portions[last] = append(portions[last], bucket)
		room -= differing[bucket]
	}
	return portions
}
