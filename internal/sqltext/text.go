package sqltext

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Text is one query or predicate: balanced, with no terminator and no comment at its end, so that it can be
// put inside a larger statement without changing either.
type Text struct {
	Language Language
	Tokens   []Token
	code     []placed
}

// placed is a token that is not space, and how deep in parentheses it stands. Parentheses stand outside.
type placed struct {
	Token
	depth int
	// span is, for an opening parenthesis, how many tokens further on it is closed.
	span int
}

// MaxDepth is how deep parentheses may be nested. Servers take memory and stack for each level.
const MaxDepth = 500

// ParseQuery checks that sql is a single statement that only reads.
func ParseQuery(language Language, sql string) (Text, error) {
	t, err := parse(language, sql, "")
	if err != nil {
		return Text{}, err
	}
	first := t.at(slices.IndexFunc(t.code, func(p placed) bool { return !p.Is("(") }))
	if !first.Is("select", "with", "values", "table") && !t.IsListing() {
		if first.Kind != Word {
			return Text{}, errors.New("it is not a query; it should start with SELECT or WITH")
		}
		return Text{}, fmt.Errorf("it starts with %s, but only a query that reads may run (SELECT, WITH, VALUES, SHOW)", strings.ToUpper(first.Text))
	}
	if t.IsListing() {
		return t, nil
	}
	hasSet := t.Has("set")
	for i, p := range t.code {
		startsStatement := i > 1 && (t.code[i-1].Is(")") && p.depth == 0 || t.code[i-1].Is("(") && t.code[i-2].Is("as", "materialized"))
		if startsStatement && t.code[0].Is("with") && (p.Is("delete") && t.at(i+1).Is("from") || p.Is("update") && hasSet) {
			return Text{}, fmt.Errorf("it holds %s, but only a query that reads may run", strings.ToUpper(p.Text))
		}
	}
	return t, nil
}

// ParseCondition checks that sql is one condition. A leading WHERE is dropped.
func ParseCondition(language Language, sql string) (Text, error) {
	t, err := parse(language, sql, "where")
	if err != nil {
		return Text{}, err
	}
	for i, p := range t.code {
		next := t.at(i + 1)
		clause := p.Is("union", "intersect", "having") || p.Is("order", "group") && next.Is("by") ||
			p.Is("limit", "offset") && (next.Kind == Literal || next.Kind == Variable)
		if clause && p.depth == 0 && !t.at(i-1).Is(".") {
			return Text{}, fmt.Errorf("it holds %s, but must be only a condition; write a whole query in sql", strings.ToUpper(p.Text))
		}
	}
	return t, nil
}

// Scan reads SQL that is already trusted, for the questions that a Text answers.
func Scan(language Language, sql string) (Text, error) {
	tokens, err := language.Tokenize(sql)
	if err != nil {
		return Text{}, err
	}
	return place(language, tokens)
}

func parse(language Language, sql, optionalFirst string) (Text, error) {
	tokens, err := language.Tokenize(strings.TrimLeft(sql, "\uFEFF"))
	if err != nil {
		return Text{}, err
	}
	isCode := func(t Token) bool { return t.Kind != Space && !t.Is(";") }
	if i := slices.IndexFunc(tokens, isCode); i >= 0 && tokens[i].Is(optionalFirst) {
		tokens = tokens[i+1:]
	}
	start := slices.IndexFunc(tokens, isCode)
	if start < 0 {
		return Text{}, errors.New("it is empty, or only a comment")
	}
	for !isCode(tokens[len(tokens)-1]) {
		tokens = tokens[:len(tokens)-1]
	}
	t, err := place(language, tokens[start:])
	if err != nil {
		return Text{}, err
	}
	if slices.ContainsFunc(t.code, func(p placed) bool { return p.depth > MaxDepth }) {
		return Text{}, fmt.Errorf("its parentheses are nested more than %d deep", MaxDepth)
	}
	if err := cmp.Or(t.refuseLookalikes(), t.refuseEffects()); err != nil {
		return Text{}, err
	}
	return t, nil
}

var errUnbalanced = errors.New("its parentheses are unbalanced")

func place(language Language, tokens []Token) (Text, error) {
	code := make([]placed, 0, len(tokens))
	var open []int // the indexes of the parentheses that are not closed yet
	for _, token := range tokens {
		if token.Kind == Space {
			continue
		}
		if token.Is(")") {
			if len(open) == 0 {
				return Text{}, errUnbalanced
			}
			opening := open[len(open)-1]
			code[opening].span = len(code) - opening
			open = open[:len(open)-1]
		}
		code = append(code, placed{Token: token, depth: len(open)})
		if token.Is("(") {
			open = append(open, len(code)-1)
		}
	}
	if len(open) > 0 {
		return Text{}, errUnbalanced
	}
	return Text{Language: language, Tokens: tokens, code: code}, nil
}

// refuseLookalikes names the characters that come with SQL from a web page or a word processor. Servers take them
// for part of a name, and then complain of something else.
func (t Text) refuseLookalikes() error {
	for _, p := range t.code {
		for _, r := range p.Text {
			switch {
			case p.Kind != Word || r < utf8.RuneSelf:
			case unicode.IsSpace(r) || r == '\u200B' || r == '\uFEFF':
				return fmt.Errorf("it holds a no-break or invisible space (%U) outside a string; replace that with a plain space", r)
			case strings.ContainsRune("‘’“”", r):
				return fmt.Errorf("it holds the typographic quote %c outside a string; replace that with a plain quote", r)
			}
		}
	}
	return nil
}

// refuseEffects stops what a read-only session would let through.
func (t Text) refuseEffects() error {
	for i, p := range t.code {
		switch {
		case p.Is(";"):
			return errors.New("it holds more than one statement")
		case p.Kind == Parameter:
			return fmt.Errorf("it holds the parameter %s; write :name and set variables", p.Text)
		case p.Is(`\`):
			return errors.New("it holds a backslash outside a string; a client's own commands do not run here")
		case p.Is("into"):
			return errors.New("it holds INTO, which writes, but only a query that reads may run")
		case p.isName() && t.at(i+1).Is("("):
			name := strings.ToLower(p.Name())
			if t.Language.HasSideEffects(name) {
				return fmt.Errorf("it calls %s, which changes the server, but only a query that reads may run", name)
			}
		}
	}
	return nil
}

func (t Text) at(i int) Token {
	if i < 0 || i >= len(t.code) {
		return Token{}
	}
	return t.code[i].Token
}

func (t Text) String() string {
	var b strings.Builder
	for _, token := range t.Tokens {
		b.WriteString(token.Text)
	}
	return b.String()
}

// Outline is the text on one line, for names and logs. Comments are left out, and so is the content of
// strings, because Terraform does not tell a provider which of them came from a sensitive value.
func (t Text) Outline() string {
	var b strings.Builder
	for _, token := range t.Tokens {
		switch {
		case token.Kind == Space:
			b.WriteString(" ")
		case token.IsString():
			b.WriteString("'...'")
		default:
			b.WriteString(token.Text)
		}
	}
	return strings.Join(strings.Fields(b.String()), " ")
}

// Strings are the contents of the string literals, without their quotes.
func (t Text) Strings() []string {
	var contents []string
	for _, p := range t.code {
		if p.IsString() {
			contents = append(contents, p.content())
		}
	}
	return contents
}
