package contents

import (
	"context"
	"log/slog"
	"maps"
	"slices"

	"terraform-provider-rowcount/internal/engine"
)

// compareUnsliced takes a whole table as one part.
func (j *job) compareUnsliced(ctx context.Context) error {
	p := j.relations()
	proved, err := j.proveBySums(ctx, p, j.tuning.TableBuckets)
	if err != nil {
		return err
	}
	return j.judgeRest(ctx, p, proved, j.tuning.MemoryBytes)
}

func (j *job) compareSlice(ctx context.Context, p part) error {
	proved, err := j.proveSlice(ctx, p)
	if err != nil {
		return err
	}
	defer j.hasJudgedSlice.Store(true)
	return j.judgeRest(ctx, p, proved, j.tuning.MemoryBytes/slicesAtOnce)
}

// proveSlice asks for ever dearer hashes, until most rows are proved equal.
func (j *job) proveSlice(ctx context.Context, p part) (*proof, error) {
	digested, err := j.proveByDigests(ctx, p)
	if err != nil || digested != nil {
		return digested, err
	}
	if !j.differsDensely.Load() {
		coarse, err := j.proveBySums(ctx, p, j.tuning.SliceBuckets)
		if err != nil || coarse == nil || coarse.coversMost() {
			return coarse, err
		}
	}
	fine, err := j.proveBySums(ctx, p, j.tuning.FineBuckets)
	if err != nil || fine == nil {
		return nil, err
	}
	j.differsDensely.Store(int64(len(fine.differing)) > j.tuning.SliceBuckets/2)
	if !fine.coversMost() {
		return nil, nil
	}
	return fine, nil
}

// proveByDigests gives nil unless they prove most rows equal.
func (j *job) proveByDigests(ctx context.Context, p part) (*proof, error) {
	if j.digests == nil || j.digests.failed.Load() {
		return nil, nil
	}
	buckets := j.tuning.SliceBuckets
	if !j.digests.packed {
		// One digest of a whole slice is wasted if any of its rows differs.
		if !j.seemsEqual() {
			return nil, nil
		}
		buckets = 1
	}
	proved, err := j.prove(ctx, p, buckets, j.digests.ask)
	if err != nil && !isRefusal(ctx, err) {
		return nil, err
	}
	if !proved.coversMost() {
		j.digests.failed.Store(true)
		j.differsDensely.Store(proved != nil && buckets > 1)
		return nil, nil
	}
	return proved, nil
}

// proveBySums gives nil if the rows are to be fetched without it.
func (j *job) proveBySums(ctx context.Context, p part, buckets int64) (*proof, error) {
	if !j.fetchesSlowly || j.hashes == nil || j.hashes.failed.Load() {
		return nil, nil
	}
	proved, err := j.prove(ctx, p, buckets, j.hashes.sums)
	if isRefusal(ctx, err) {
		slog.InfoContext(ctx, "table "+j.Name+": a server could not hash its rows, so they are fetched")
		j.hashes.failed.Store(true)
		return nil, nil
	}
	return proved, err
}

// isRefusal reports an error that may be the hash's own: servers limit the length of a text and the size of an
// expression. A fault of the table itself shows again when its rows are fetched.
func isRefusal(ctx context.Context, err error) bool {
	return err != nil && engine.FaultOf(err) == engine.Failed && ctx.Err() == nil
}

// judgeRest fetches the rows that a proof, which may be nil, does not cover.
func (j *job) judgeRest(ctx context.Context, p part, proved *proof, memoryBytes int) error {
	if proved == nil {
		return j.judge(ctx, j.fetch(p), memoryBytes)
	}
	j.hashed.Add(2 * proved.equalRows)
	if err := j.add(ctx, [2]int64{proved.equalRows, proved.equalRows}, nil); err != nil {
		return err
	}
	for _, wanted := range j.portions(proved.differing) {
		if err := j.judge(ctx, j.fetch(j.hashes.inBuckets(p, proved.buckets, wanted)), memoryBytes); err != nil {
			return err
		}
	}
	return nil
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
