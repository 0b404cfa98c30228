package gate

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWordsForNoAreNoOverride(t *testing.T) {
	for _, word := range []string{"", " ", "false", "False", " FALSE\n", `"false"`, "0", "0.0", "no", "No.", "n", "OFF", "none", "null",
		"N/A", "-", "''", "disabled", "undefined", "$(OVERRIDE)", "${OVERRIDE}", "${{ inputs.reason }}", "$REASON", "%REASON%"} {
		assert.Empty(t, NewOverride(word, nil).ReasonFor("orders", false), word)
	}
	for _, reason := range []string{"true", "1", "INC-0", "no data on holidays", "false alarm", "007", "障害"} {
		assert.Equal(t, reason, NewOverride(reason, nil).ReasonFor("orders", false))
	}
}

func TestWhatAnOverrideAppliesTo(t *testing.T) {
	for _, tc := range []struct {
		only, name     string
		guard, applies bool
	}{
		{"", "orders", false, true},
		{"", "outbox", true, false},
		{"orders, outbox", "outbox", true, true},
		{"orders", "outbox", true, false},
		{"orders", "order", false, false},
		{",", "orders", false, false},
		{"orders,select a, b from t", "select a, b from t", true, true},
		{"select a", "select a, b from t", false, false},
	} {
		reason := NewOverride("late load", SplitNames(tc.only)).ReasonFor(tc.name, tc.guard)
		assert.Equal(t, tc.applies, reason != "", "%+v", tc)
	}
	assert.Empty(t, NewOverride("late load", []string{}).ReasonFor("orders", false), "an empty list names nothing")
}
