package tfmodel

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestDurations(t *testing.T) {
	const day = 24 * time.Hour
	for written, want := range map[string]time.Duration{
		"30s": 30 * time.Second, " 1H 30M ": 90 * time.Minute, "2d": 2 * day, "1d12h": 36 * time.Hour, "800d": 800 * day,
		"30": 0, "0d": 0, "-1d": 0, "1.5d": 0, "2 days": 0,
	} {
		r := &reader{values: Object{"age": str(written)}, problems: &Problems{}}
		assert.Equal(t, want, r.anyDuration("age"), written)
		assert.Equal(t, want == 0, r.problems.Errors != nil, written)
	}
}
