package sqltext

import (
	"errors"
	"strings"
)

// Kind is a token's class.
type Kind uint8

// The kinds of token.
const (
	Space Kind = iota // and comments
	Word
	QuotedName
	Literal      // a string or a number
	Variable     // :name
	NameVariable // :"name"
	Parameter    // PostgreSQL's $1
	Symbol
)

// Token is a piece of SQL. The tokens of a text, in order, are that text.
type Token struct {
	Kind Kind
	Text string
}

// Tokenize splits SQL as the engine would.
func (l Lexer) Tokenize(sql string) ([]Token, error) {
	if strings.ContainsRune(sql, 0) {
		return nil, errors.New("it holds a NUL character; if it comes from a file, save that as UTF-8, not UTF-16")
	}
	tokens := make([]Token, 0, len(sql)/3)
	var previous Token // the last one that is not space
	brackets := 0
	for sql != "" {
		kind, n, err := l.next(sql, brackets > 0 && previous.endsOperand())
		if err != nil {
			return nil, err
		}
		token := Token{kind, sql[:n]}
		switch {
		case l.Slices && token.Is("["):
			brackets++
		case l.Slices && token.Is("]"):
			brackets--
		}
		if kind != Space {
			previous = token
		}
		tokens, sql = append(tokens, token), sql[n:]
	}
	return tokens, nil
}

// next measures the first token. In a slice, a colon after an operand separates the bounds.
func (l Lexer) next(sql string, inSlice bool) (Kind, int, error) {
	if n, err := l.comment(sql); n > 0 || err != nil {
		return Space, n, err
	}
	switch c := sql[0]; {
	case isSpace(c):
		return Space, span(sql, 0, isSpace), nil
	case strings.IndexByte(l.StringQuotes, c) >= 0:
		n, err := quoted(sql, l.Backslash)
		return Literal, n, err
	case strings.IndexByte(l.NameQuotes, c) >= 0:
		n, err := quoted(sql, false)
		return QuotedName, n, err
	case l.EscapeStrings && (c == 'e' || c == 'E') && strings.HasPrefix(sql[1:], "'"):
		n, err := escapeString(l, sql)
		return Literal, n, err
	case l.DollarQuotes && c == '$':
		return dollar(sql)
	case isDigit(c):
		return Literal, number(sql), nil
	case isLetter(c):
		return Word, span(sql, 0, func(c byte) bool { return isWord(c) || c == '$' }), nil
	case strings.HasPrefix(sql, "::"):
		return Symbol, 2, nil
	case c == ':' && !inSlice && len(sql) > 1 && isLetter(sql[1]):
		return Variable, span(sql, 1, isWord), nil
	case c == ':' && !inSlice && strings.HasPrefix(sql[1:], `"`):
		if n := span(sql, 2, isWord); n > 2 && strings.HasPrefix(sql[n:], `"`) {
			return NameVariable, n + 1, nil
		}
	}
	return Symbol, 1, nil
}

func (l Lexer) comment(sql string) (int, error) {
	dashes := strings.HasPrefix(sql, "--") && (!l.SpacedDashes || len(sql) == 2 || sql[2] <= ' ' || sql[2] == 0x7f)
	if dashes || (l.HashComments && sql[0] == '#') {
		n := span(sql, 0, func(c byte) bool { return c != '\n' && (c != '\r' || !l.ReturnEndsLine) })
		if strings.Contains(strings.TrimSpace(sql[:n]), "\r") {
			return 0, errors.New("a comment ends with a lone carriage return, after which this engine would ignore the SQL; use LF or CRLF line ends")
		}
		return n, nil
	}
	if !strings.HasPrefix(sql, "/*") {
		return 0, nil
	}
	if l.CodeComments && (strings.HasPrefix(sql, "/*!") || strings.HasPrefix(sql, "/*M!")) {
		return 0, errors.New("it holds a /*! ... */ comment, which the server would run; write its content as plain SQL")
	}
	for i, depth := 2, 1; i+1 < len(sql); i++ {
		switch pair := sql[i : i+2]; {
		case pair == "*/":
			depth--
			if depth == 0 {
				return i + 2, nil
			}
			i++
		case pair == "/*" && l.NestedComments:
			depth++
			i++
		}
	}
	return 0, errors.New("a /* comment is not closed")
}

func quoted(sql string, backslash bool) (int, error) {
	end := sql[0]
	if end == '[' {
		end = ']'
	}
	for i := 1; i < len(sql); i++ {
		switch {
		case backslash && sql[i] == '\\':
			i++
		case sql[i] != end:
		case end != ']' && i+1 < len(sql) && sql[i+1] == end:
			i++
		default:
			return i + 1, nil
		}
	}
	return 0, errors.New("a " + sql[:1] + " quote is not closed")
}

// escapeString measures E'..', whose escapes stay in force in a part that continues it on a later line.
func escapeString(l Lexer, sql string) (int, error) {
	for start := 1; ; {
		n, err := quoted(sql[start:], true)
		if err != nil {
			return 0, err
		}
		end := start + n
		for start = span(sql, end, isSpace); strings.HasPrefix(sql[start:], "--"); start = span(sql, start, isSpace) {
			n, _ = l.comment(sql[start:])
			start += n
		}
		if !strings.HasPrefix(sql[start:], "'") || !strings.ContainsAny(sql[end:start], "\r\n") {
			return end, nil
		}
	}
}

func dollar(sql string) (Kind, int, error) {
	if n := span(sql, 1, isDigit); n > 1 {
		return Parameter, n, nil
	}
	n := span(sql, 1, isWord)
	if !strings.HasPrefix(sql[n:], "$") {
		return Symbol, 1, nil
	}
	tag := sql[:n+1]
	body := strings.Index(sql[len(tag):], tag)
	if body < 0 {
		return 0, 0, errors.New("a " + tag + " quote is not closed")
	}
	return Literal, body + 2*len(tag), nil
}

// number takes its point and exponent along, so that a keyword straight after "1." or "1e0" is seen as one.
func number(sql string) int {
	n := span(sql, 0, isDigit)
	if strings.HasPrefix(sql[n:], ".") {
		n = span(sql, n+1, isDigit)
	}
	if n+1 < len(sql) && (sql[n] == 'e' || sql[n] == 'E') && isDigit(sql[n+1]) {
		n = span(sql, n+1, isDigit)
	}
	return n
}

func span(s string, from int, in func(byte) bool) int {
	for from < len(s) && in(s[from]) {
		from++
	}
	return from
}

func isSpace(c byte) bool  { return c == ' ' || ('\t' <= c && c <= '\r') }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return c == '_' || c >= 0x80 || ('a' <= c|0x20 && c|0x20 <= 'z') }
func isWord(c byte) bool   { return isLetter(c) || isDigit(c) }

// Is reports a keyword, in any case, or a symbol.
func (t Token) Is(texts ...string) bool {
	if t.Kind != Word && t.Kind != Symbol {
		return false
	}
	for _, text := range texts {
		if len(text) == len(t.Text) && strings.EqualFold(t.Text, text) {
			return true
		}
	}
	return false
}

func (t Token) endsOperand() bool { return t.Kind != Symbol || t.Is(")", "]") }

// IsString tells a string from a number, and from any other token.
func (t Token) IsString() bool { return t.Kind == Literal && !isDigit(t.Text[0]) }

// content is a string without its quotes. Backslash escapes stay as they are written.
func (t Token) content() string {
	if t.Text[0] == '$' {
		tag := 2 + strings.IndexByte(t.Text[1:], '$')
		return t.Text[tag : len(t.Text)-tag]
	}
	return Token{QuotedName, strings.TrimLeft(t.Text, "eE")}.Name()
}

func (t Token) isName() bool { return t.Kind == Word || t.Kind == QuotedName }

// Name is a word, or a quoted name without its quotes.
func (t Token) Name() string {
	if t.Kind != QuotedName {
		return t.Text
	}
	end := t.Text[len(t.Text)-1:]
	return strings.ReplaceAll(t.Text[1:len(t.Text)-1], end+end, end)
}

// VariableName is the name in :name or :"name".
func (t Token) VariableName() string { return strings.Trim(t.Text, `:"`) }
