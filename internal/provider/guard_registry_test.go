package provider

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

// The clock is synctest's, so the times are exact and take none.
func TestTaintedGuardsShareOneWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		guards := make([]*registeredGuard, 50)
		for i := range guards {
			guards[i] = &registeredGuard{seen: make(chan struct{})}
		}
		planned := guards[20]
		time.AfterFunc(planFollowsRead/2, func() { close(planned.seen) })

		start := time.Now()
		assert.Len(t, stayUnseen(t.Context(), guards), 49)
		assert.Equal(t, planFollowsRead, time.Since(start))

		start = time.Now()
		assert.Empty(t, stayUnseen(t.Context(), []*registeredGuard{planned}))
		assert.Zero(t, time.Since(start))
	})
}
