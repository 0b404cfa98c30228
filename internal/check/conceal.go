package check

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-rowcount/internal/engine"
)

// Terraform does not tell a provider which variables are sensitive, and servers quote values in their messages.

// telling is the length from which a value is hidden wherever it stands; a shorter one, only in quotes.
const telling = 5

var quotedText = regexp.MustCompile(`'[^']*'|"[^"]*"`)

type concealed struct {
	text  string
	cause error
}

func (c concealed) Error() string { return c.text }
func (c concealed) Unwrap() error { return c.cause }

func conceal(err error, variables engine.Variables) error {
	return concealed{concealText(err.Error(), variables), err}
}

func concealText(text string, variables engine.Variables) string {
	type secret struct{ value, name string }
	var secrets []secret
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		for _, v := range variables[name] {
			if v.Text != "" && v.Kind != engine.Bool {
				secrets = append(secrets, secret{v.Text, ":" + name})
			}
		}
	}
	slices.SortStableFunc(secrets, func(a, b secret) int { return len(b.value) - len(a.value) })
	var pairs []string
	for _, s := range secrets {
		if len(s.value) >= telling {
			pairs = append(pairs, s.value, s.name)
		}
	}
	// A server may quote just the start of a long value, or fold its case.
	return quotedText.ReplaceAllStringFunc(strings.NewReplacer(pairs...).Replace(text), func(quote string) string {
		inner := strings.ToLower(strings.TrimSuffix(quote[1:len(quote)-1], "..."))
		for _, s := range secrets {
			if value := strings.ToLower(s.value); inner == value || len(inner) >= telling && strings.Contains(value, inner) {
				return s.name
			}
		}
		return quote
	})
}
