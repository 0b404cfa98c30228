package clitest

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestADiagnosticEndsWhereTheNextThingStarts(t *testing.T) {
	r := Run{Raw: "Error: one\n\n  with a,\nfirst\n\nWarning: two\n\nsecond\nb.c: Creating...\nError: three"}
	assert.Equal(t, []string{"one with a, first", "three"}, r.Diagnostics("Error"))
	assert.Equal(t, []string{"two second"}, r.Diagnostics("Warning"))
}
