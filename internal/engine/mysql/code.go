package mysql

import (
	"strings"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/sqltext"
)

// codeToken is a token that is not space.
type codeToken struct {
	sqltext.Token
	index  int  // among all of the statement's tokens
	number bool // written or bound
}

// name is in lower case and without quotes, and "" for any other token.
func (t codeToken) name() string {
	if t.Kind != sqltext.Word && t.Kind != sqltext.QuotedName {
		return ""
	}
	return strings.ToLower(strings.Trim(t.Text, "`\""))
}

func isString(t sqltext.Token) bool {
	return t.Kind == sqltext.Literal && strings.ContainsAny(t.Text[:1], `'"`)
}

// code is a statement without its spaces and comments.
type code []codeToken

func codeOf(text sqltext.Text, args []engine.Value) code {
	var c code
	for i, token := range text.Tokens {
		number := token.Kind == sqltext.Literal && !isString(token) && !strings.HasPrefix(token.Text, "0x") || token.Is("true", "false")
		if token.Is("?") && len(args) > 0 {
			number = args[0].Kind == engine.Number || args[0].Kind == engine.Bool
			args = args[1:]
		}
		if token.Kind != sqltext.Space {
			c = append(c, codeToken{token, i, number})
		}
	}
	return c
}

func (c code) at(i int) codeToken {
	if i < 0 || i >= len(c) {
		return codeToken{}
	}
	return c[i]
}

// names is the same for statements that differ only in their values.
func (c code) names() string {
	var b strings.Builder
	for _, token := range c {
		if name := token.name(); name != "" {
			b.WriteString(name + " ")
		}
	}
	return b.String()
}

// closers gives the place of each closing parenthesis, by that of the opening one.
func (c code) closers() map[int]int {
	closers := map[int]int{}
	var open []int
	for i, token := range c {
		switch {
		case token.Is("("):
			open = append(open, i)
		case token.Is(")") && len(open) > 0:
			closers[open[len(open)-1]] = i
			open = open[:len(open)-1]
		}
	}
	return closers
}
