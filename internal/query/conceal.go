package query

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"terraform-provider-rowcount/internal/engine"
)

// Terraform does not tell a provider which values are sensitive, and servers quote values in their messages.
const (
	// minUnquoted is the length from which a value is concealed wherever it stands; a shorter one, only in quotes.
	minUnquoted = 5
	// minPrefix is the same for the start of a value, as servers cut long ones short.
	minPrefix = 20
)

// secret is a value, and what a message shows in its place.
type secret struct{ value, replacement string }

// conceal takes out of a message the variables, and the statement's other bound values and string literals.
func (s session) conceal(message string, statement engine.SQL) string {
	var secrets []secret
	for _, name := range slices.Sorted(maps.Keys(s.Variables)) {
		for _, v := range s.Variables[name] {
			if v.Kind != engine.Bool {
				secrets = append(secrets, secret{v.Text, ":" + name})
			}
		}
	}
	literals := s.scanned(statement).Strings()
	for _, v := range statement.Values() {
		if v.Kind == engine.Text {
			literals = append(literals, v.Text)
		}
	}
	for _, literal := range literals {
		secrets = append(secrets, secret{literal, "..."})
	}
	return replaceSecrets(message, secrets)
}

// replaceSecrets ignores letter case. Where two secrets match, the longer match wins, and then the first.
func replaceSecrets(message string, secrets []secret) string {
	text := []rune(message)
	isQuote := func(i int) bool { return i >= 0 && i < len(text) && (text[i] == '\'' || text[i] == '"') }
	var out strings.Builder
	for i := 0; i < len(text); {
		length, replacement := 0, string(text[i])
		for _, s := range secrets {
			n, whole := commonPrefix(text[i:], s.value)
			recognised := n >= minPrefix || whole && (n >= minUnquoted || isQuote(i-1) && isQuote(i+n))
			if recognised && n > length {
				length, replacement = n, s.replacement
			}
		}
		out.WriteString(replacement)
		i += max(length, 1)
	}
	return out.String()
}

// commonPrefix is how many characters of the value the text starts with, and whether that is all of them.
func commonPrefix(text []rune, value string) (n int, whole bool) {
	for _, r := range value {
		if n == len(text) || unicode.ToLower(text[n]) != unicode.ToLower(r) {
			return n, false
		}
		n++
	}
	return n, true
}
