package query

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestReplaceSecrets(t *testing.T) {
	secrets := []secret{{"hunter2", ":a"}, {"pin", ":b"}, {"a very long secret that servers cut", ":c"}, {"hunter2", "..."}, {"", "..."}}
	for message, want := range map[string]string{
		`invalid input: "HUNTER2"`:         `invalid input: ":a"`,
		`value 'pin' is spinning`:          `value ':b' is spinning`,
		`near 'a very long secret that s'`: `near ':c'`,
		`a very long way, and ''`:          `a very long way, and ''`,
	} {
		assert.Equal(t, want, replaceSecrets(message, secrets))
	}
}
