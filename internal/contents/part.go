package contents

import (
	"context"
	"maps"
	"slices"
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
