package sqltext

import (
	"slices"
	"strings"
)

// anyNameQuote holds the characters that open a quoted name in some engine.
const anyNameQuote = "\"`["

// QuoteName writes one name so that SplitName gives it back whole.
func QuoteName(name string) string { return Lexer{NameQuotes: anyNameQuote}.Quote(name) }

// SplitName reads a name as people write it in an argument: parts between dots, each bare or in any engine's
// quotes. Text that does not read that way is one name.
func SplitName(written string) []string {
	var parts []string
	for rest := written; ; {
		rest = strings.TrimSpace(rest)
		end := strings.IndexByte(rest+".", '.')
		part := strings.TrimSpace(rest[:end])
		if rest != "" && strings.IndexByte(anyNameQuote, rest[0]) >= 0 {
			length, err := quoted(rest, false)
			if err != nil {
				return []string{written}
			}
			end = length
			part = Token{QuotedName, rest[:end]}.Name()
		}
		rest = strings.TrimSpace(rest[end:])
		if part == "" || (rest != "" && rest[0] != '.') {
			return []string{written}
		}
		parts = append(parts, part)
		if rest == "" {
			return parts
		}
		rest = rest[1:]
	}
}

// Rename replaces each mention of a table by its qualified name, with or without the catalog.
func (t Text) Rename(path []string, replacement string) string {
	var b strings.Builder
	afterDot := false
	for i := 0; i < len(t.Tokens); i++ {
		token := t.Tokens[i]
		for skip := 0; !afterDot && skip+2 <= len(path); skip++ {
			if n := t.mention(t.Tokens[i:], path[skip:]); n > 0 {
				token, i = Token{QuotedName, replacement}, i+n-1
				break
			}
		}
		b.WriteString(token.Text)
		if token.Kind != Space {
			afterDot = token.Is(".")
		}
	}
	return b.String()
}

// mention is how many tokens at the start spell the path; 0 if they do not.
func (t Text) mention(tokens []Token, path []string) int {
	n := 0
	next := func() Token {
		skipped := slices.IndexFunc(tokens[n:], func(t Token) bool { return t.Kind != Space })
		if skipped < 0 || (n == 0 && skipped > 0) {
			return Token{}
		}
		n += skipped + 1
		return tokens[n-1]
	}
	for i, part := range path {
		if i > 0 && !next().Is(".") || !means(t.Language, next(), part) {
			return 0
		}
	}
	return n
}

func means(language Language, t Token, name string) bool {
	switch {
	case !t.isName():
		return false
	case language.FoldsToLower() && t.Kind == QuotedName:
		return t.Name() == name
	case language.FoldsToLower():
		return strings.ToLower(t.Text) == name
	default:
		return strings.EqualFold(t.Name(), name)
	}
}
