package contents

import (
	"context"
	"crypto/sha256"
	"errors"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/query"
	"terraform-provider-rowcount/internal/sides"
)

// proof is what the hashes of a part's buckets show.
type proof struct {
	buckets int64
	// equalRows is the rows of one side in the buckets that are equal.
	equalRows int64
	// differing has each other bucket, with the rows of its larger side.
	differing map[int64]int64
}

// coversMost may be called on nil.
func (p *proof) coversMost() bool {
	if p == nil {
		return false
	}
	var unproved int64
	for _, rows := range p.differing {
		unproved += rows
	}
	return unproved <= p.equalRows
}

// hashQuery asks one side for each bucket's number, its count of rows, and its hash. A warning is always an error
// there, since it may mean that a row was left out.
type hashQuery func(rows *query.Relation, side int, buckets int64) *query.Rows

func (j *job) prove(ctx context.Context, p part, buckets int64, ask hashQuery) (*proof, error) {
	answers, err := sides.Both(ctx, func(ctx context.Context, side int) (map[int64]bucketHash, error) {
		answer, err := readHashes(ctx, ask(p[side].Strict(), side, buckets))
		return answer, j.Sides[side].Explain(err)
	})
	if err != nil {
		return nil, err
	}
	return newProof(buckets, answers), nil
}

// bucketHash is the same on both sides only if a bucket's rows are.
type bucketHash struct {
	rows int64
	hash engine.Value
}

func readHashes(ctx context.Context, answer *query.Rows) (map[int64]bucketHash, error) {
	byBucket := map[int64]bucketHash{}
	for row, err := range answer.All(ctx) {
		if err != nil {
			return nil, err
		}
		bucket, isWhole := engine.Normalizer{}.Normal(row[0]).Int64()
		rows, isCount := row[1].Int64()
		if !isWhole || !isCount || rows > 0 && !isHash(row[2]) {
			return nil, errors.New("the server answered a hash with something else")
		}
		byBucket[bucket] = bucketHash{rows, engine.Normalizer{}.Normal(row[2])}
	}
	return byBucket, nil
}

// isHash reports a sum of hashes, or a whole digest in hexadecimal.
func isHash(v engine.Value) bool {
	return v.Kind == engine.Number || v.Kind == engine.Text && len(v.Text) == 2*sha256.Size
}

func newProof(buckets int64, answers [2]map[int64]bucketHash) *proof {
	p := &proof{buckets: buckets, differing: map[int64]int64{}}
	for side := range answers {
		for bucket, own := range answers[side] {
			switch {
			case answers[sides.Source][bucket] != answers[sides.Target][bucket]:
				p.differing[bucket] = max(p.differing[bucket], own.rows)
			case side == sides.Source:
				p.equalRows += own.rows
			}
		}
	}
	return p
}
