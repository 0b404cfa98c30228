// Package sqltext is the one SQL tokenizer. It finds variables, names and statement ends, and leaves
// strings and comments alone. It knows no engine: each engine's package describes its own Language.
package sqltext

import (
	"maps"
	"slices"
	"strings"
)

// Language is how one engine's SQL reads. An engine gets Tokenize and Quote by embedding a Lexer.
type Language interface {
	Tokenize(sql string) ([]Token, error)
	Quote(parts ...string) string
	// NameFits is false for a name that the server would cut short, and so take for another.
	NameFits(name string) bool
	// Listings are the keywords, such as "show", that start a statement which returns rows but cannot be a subquery.
	Listings() []string
	// HasSideEffects reports a built-in function, named in lower case, that acts even in a read-only session.
	HasSideEffects(function string) bool
	// FoldsToLower reports that an unquoted name means its lower case. Otherwise letter case is ignored in all names.
	FoldsToLower() bool
}

// Lexer is how an engine writes strings, comments and names.
type Lexer struct {
	NameQuotes     string // the characters that open a quoted name; the first is the one we write
	StringQuotes   string
	Backslash      bool // escapes in every string
	EscapeStrings  bool // E'..\n'
	DollarQuotes   bool // $tag$..$tag$, and $1 as a parameter
	NestedComments bool
	HashComments   bool // # comment
	SpacedDashes   bool // -- starts a comment only before white space
	ReturnEndsLine bool // a lone CR ends a line comment
	CodeComments   bool // /*! code */
	Slices         bool // a[1:n]
}

// Quote writes a name, given in parts, so that it can only be a name.
func (l Lexer) Quote(parts ...string) string {
	q := l.NameQuotes[:1]
	quoted := make([]string, len(parts))
	for i, p := range parts {
		quoted[i] = q + strings.ReplaceAll(p, q, q+q) + q
	}
	return strings.Join(quoted, ".")
}

// Listed gives a map's keys for a message.
func Listed[V any](m map[string]V) string {
	if len(m) == 0 {
		return "there are none"
	}
	return strings.Join(slices.Sorted(maps.Keys(m)), ", ")
}
