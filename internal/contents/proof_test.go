package contents

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-rowcount/internal/engine"
)

func TestAProofCoversOnlyBucketsWithTheSameCountAndHash(t *testing.T) {
	hash := func(rows, hash int64) bucketHash { return bucketHash{rows, engine.Int(hash)} }
	p := newProof(5, [2]map[int64]bucketHash{
		{0: hash(5, 1), 1: hash(2, 7), 2: hash(2, 7), 3: hash(1, 1)},
		{0: hash(5, 1), 1: hash(2, 8), 2: hash(3, 7), 4: hash(4, 1)},
	})
	assert.EqualValues(t, 5, p.equalRows)
	assert.Equal(t, map[int64]int64{1: 2, 2: 3, 3: 1, 4: 4}, p.differing)
	assert.False(t, p.coversMost())
	p.equalRows = 10
	assert.True(t, p.coversMost())
}

func TestOnlyASumOrAWholeDigestIsAHash(t *testing.T) {
	digest := strings.Repeat("0f", 32)
	for v, want := range map[engine.Value]bool{
		engine.Int(7): true, engine.String(digest): true,
		{}: false, engine.String(""): false, engine.Numeric("NaN"): false, engine.String(digest[1:]): false,
	} {
		assert.Equal(t, want, isHash(v), v)
	}
}
