package report

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-rowcount/internal/engine"
)

func TestCSV(t *testing.T) {
	for want, v := range map[string]engine.Value{
		"größe": engine.String("größe"), `"a,""b"""`: engine.String(`a,"b"`), "\"a\nb\r\nc\r\"": engine.String("a\nb\r\nc\r"), `""`: {},
		"'=1+1": engine.String("=1+1"), "'+49": engine.String("+49"), "'-2+3": engine.String("-2+3"), "'@a": engine.String("@a"),
		"' =a": engine.String(" =a"), "'\ta": engine.String("\ta"), "-5": engine.Int(-5), "-5.5": engine.String("-5.5"), "true": engine.Boolean(true),
	} {
		assert.Equal(t, "v\r\n"+want+"\r\n", CSV([]string{"v"}, [][]engine.Value{{v}}))
	}
	assert.Equal(t, "'=a,b\r\n,\r\n", CSV([]string{"=a", "b"}, [][]engine.Value{{{}, {}}}))
}
