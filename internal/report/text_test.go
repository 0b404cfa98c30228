package report

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-rowcount/internal/engine"
)

func TestDataCannotBreakATable(t *testing.T) {
	columns := []engine.Column{{Name: "a"}, {Name: "b"}}
	rows := [][]engine.Value{{engine.String("x\ty\n\x1b"), {}}, {engine.Binary([]byte{0, 255}), engine.String("")}, {{}, engine.String(strings.Repeat("é", 99))}}
	assert.Equal(t, "  a      b\n  x y    NULL\n  AP8=\n  NULL   "+strings.Repeat("é", 57)+"...", Rows(columns, rows))
}

func TestKeyTellsTextFromNumbersAndNull(t *testing.T) {
	key := []engine.Value{engine.Int(1), engine.String("1"), {}, engine.String("null")}
	assert.Equal(t, `a = 1, b = "1", c = null, d = "null"`, Key([]string{"a", "b", "c", "d"}, key))
}
