package tfmodel

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEachRecordComesBackAsItselfAndTheCacheStaysSmall(t *testing.T) {
	d := Check(Resource)
	for i := range 500 {
		sent := record(t, d, fmt.Sprintf(`{"table": "t", "at_least": %d}`, i))
		wire, err := sent.Marshal()
		require.NoError(t, err)
		for range 2 {
			received, err := d.Unmarshal(wire)
			require.NoError(t, err)
			assert.False(t, received.Edited(sent))
			returned, err := received.Marshal()
			require.NoError(t, err)
			assert.Equal(t, wire, returned)
		}
		assert.LessOrEqual(t, d.recent.bytes, recordCacheBytes)
	}
	assert.Less(t, len(d.recent.records), 500)
}

func TestARecordThatDoesNotExistTravelsAsNull(t *testing.T) {
	d := Check(Resource)
	wire, err := Record{Definition: d}.Marshal()
	require.NoError(t, err)
	received, err := d.Unmarshal(wire)
	require.NoError(t, err)
	assert.False(t, received.Exists())
}
