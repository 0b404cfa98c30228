package contents

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"terraform-provider-rowcount/internal/engine"
)

func TestWhichPairsOfColumnsMayBeHashed(t *testing.T) {
	of := func(k engine.Kind) engine.Operand { return engine.Operand{Column: engine.Column{Kind: k}} }
	double, inBerlin := of(engine.Number), of(engine.Timestamp)
	double.FloatBits = 64
	inBerlin.Zone = time.FixedZone("Berlin", 3600)
	for want, pairs := range map[bool][][2]engine.Operand{
		true: {
			{double, double}, {of(engine.Bool), of(engine.Number)}, {of(engine.Text), of(engine.UUID)}, {of(engine.Timestamp), of(engine.Instant)},
			{inBerlin, of(engine.Timestamp)},
		},
		false: {
			{double, of(engine.Number)}, {double, of(engine.Text)}, {inBerlin, of(engine.Instant)}, {of(engine.Text), of(engine.Bytes)},
			{of(engine.Bits), of(engine.Number)}, {of(engine.JSON), of(engine.Number)}, {of(engine.Bytes), of(engine.Number)},
		},
	} {
		for _, p := range pairs {
			assert.Equal(t, want, sameTextIsSameValue(p[0], p[1]), p)
			assert.Equal(t, want, sameTextIsSameValue(p[1], p[0]), p)
		}
	}
}

func TestBucketsAreJudgedApartOnlyIfEqualKeysShareOne(t *testing.T) {
	differing := map[int64]int64{1: 10, 2: 10, 3: 90, 4: 10, 5: 10}
	j := &job{Comparer: &Comparer{maxRows: 1}, hashes: &hashes{keyIsExact: true}}
	assert.Equal(t, [][]int64{{1, 2}, {3, 4}, {5}}, j.portions(differing))
	j.hashes.keyIsExact = false
	assert.Equal(t, [][]int64{{1, 2, 3, 4, 5}}, j.portions(differing))
	assert.Empty(t, j.portions(nil))
}
