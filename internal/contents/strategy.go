package contents

import (
	"context"
	"log/slog"

	"terraform-provider-rowcount/internal/engine"
)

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
