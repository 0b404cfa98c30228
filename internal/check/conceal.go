package check

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"terraform-provider-rowcount/internal/engine"
)

// Terraform does not tell a provider which variables are sensitive, and servers quote values in their messages.
const (
	// telling is the length from which a value is hidden wherever it stands; a shorter one, only in quotes.
	telling = 5
	// tellingStart is the same for the start of a value, as servers cut long ones short.
	tellingStart = 20
)

type concealed struct {
	text  string
	cause error
}

func (c concealed) Error() string { return c.text }
func (c concealed) Unwrap() error { return c.cause }

func conceal(err error, variables engine.Variables) error {
	return concealed{concealText(err.Error(), variables), err}
}

// concealText writes :name wherever a variable's value stands, in any letter case.
func concealText(message string, variables engine.Variables) string {
	type secret struct {
		value []rune
		name  string
	}
	var secrets []secret
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		for _, v := range variables[name] {
			if v.Text != "" && v.Kind != engine.Bool {
				secrets = append(secrets, secret{[]rune(v.Text), name})
			}
		}
	}
	text := []rune(message)
	quote := func(i int) bool { return i >= 0 && i < len(text) && (text[i] == '\'' || text[i] == '"') }
	var out strings.Builder
	for i := 0; i < len(text); {
		length, replacement := 0, string(text[i])
		for _, s := range secrets {
			n := 0
			for n < len(s.value) && i+n < len(text) && unicode.ToLower(text[i+n]) == unicode.ToLower(s.value[n]) {
				n++
			}
			if n > length && (n >= tellingStart || n == len(s.value) && (n >= telling || quote(i-1) && quote(i+n))) {
				length, replacement = n, ":"+s.name
			}
		}
		out.WriteString(replacement)
		i += max(length, 1)
	}
	return out.String()
}
