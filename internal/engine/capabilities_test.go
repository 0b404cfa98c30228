package engine

import (
	"errors"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCapabilities(t *testing.T) {
	readOnly, jit := Setting{Name: "read_only", NeededTo: "keep checks from writing"}, Setting{Name: "jit"}
	wanted, tries := []Setting{readOnly, jit}, 0
	failing := func(bad Setting, err error) func(Setting) error {
		return func(s Setting) error {
			tries++
			if s == bad {
				return err
			}
			return nil
		}
	}
	var c Capabilities
	require.EqualError(t, c.Learn("Other 1.0", wanted, failing(readOnly, errors.New("unknown"))),
		"the server (Other 1.0) does not accept the setting read_only, which is needed to keep checks from writing; it said: unknown")
	require.ErrorIs(t, c.Learn("", wanted, failing(jit, Lost(io.EOF))), io.EOF)
	assert.Equal(t, wanted, c.Supported(wanted))

	tries = 0
	for range 2 {
		require.NoError(t, c.Learn("", wanted, failing(jit, errors.New("unknown"))))
	}
	assert.Equal(t, len(wanted), tries, "it learns once")
	assert.Equal(t, []Setting{readOnly}, c.Supported(wanted))
}
