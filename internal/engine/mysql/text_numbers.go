package mysql

// MySQL, unlike MariaDB, gives no warning when it reads a TEXT or BLOB column as a number: '1,500' is silently 1.
// It does warn about CONCAT(column), which is the same text. So a statement that seems to use such a column as a
// number is run a second time in that form, only for its warnings. A wrong guess costs time and changes no result.

import (
	"context"
	"math"
	"slices"
	"strings"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/sqltext"
)

func (c *conn) reportTextUsedAsNumbers(ctx context.Context, text sqltext.Text, args []engine.Value, sink engine.Sink) error {
	code := codeOf(text, args)
	uses := code.numericUses()
	if len(uses) == 0 {
		return nil
	}
	isText, err := c.database.columns.of(ctx, c.wire, code, uses)
	if err != nil {
		return err
	}
	uses = slices.DeleteFunc(uses, func(u use) bool { return !isText[code.at(u.last).name()] })
	if len(uses) == 0 {
		return nil
	}
	err = c.query(ctx, statement{sql: c.tag + code.withConcat(text, uses), args: args}, &discarder{rowsLeft: math.MaxInt64})
	if err != nil && c.driver.IsValid() && engine.FaultOf(err) != engine.TimedOut {
		return nil // the guess made the statement invalid, as it can under ONLY_FULL_GROUP_BY
	}
	if err != nil {
		return err
	}
	return c.reportWarnings(ctx, text, sink)
}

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

// use is where a name, with its qualifiers, stands in the code.
type use struct{ first, last int }

var (
	arithmetic       = []string{"+", "-", "*", "/", "%", "div", "mod"}
	comparisons      = []string{"=", "<", ">", "!", "not", "between", "in"}
	numericFunctions = []string{"abs", "avg", "ceil", "ceiling", "floor", "mod", "round", "sign", "stddev", "sum", "truncate"}
)

// numericUses finds the names that stand in arithmetic, in a numeric function or in a comparison with a number.
func (c code) numericUses() []use {
	var uses []use
	for last, token := range c {
		if token.name() == "" || token.Is("select", "from", "not") || c.at(last+1).Is(".", "(") {
			continue
		}
		first := last
		for c.at(first - 1).Is(".") {
			first -= 2
		}
		before, after := c.at(first-1), c.at(last+1)
		computed := before.Is(arithmetic...) || after.Is(arithmetic...) ||
			before.Is("(") && c.at(first-2).Is(numericFunctions...) || after.Is("as") && c.at(last+2).Is("double", "float", "real")
		if first >= 0 && (computed || c.comparedWithNumber(last, +1) || c.comparedWithNumber(first, -1)) {
			uses = append(uses, use{first, last})
		}
	}
	return uses
}

// comparedWithNumber looks from a name in one direction for a comparison and then a number.
func (c code) comparedWithNumber(from, direction int) bool {
	i := from + direction
	if !c.at(i).Is(comparisons...) {
		return false
	}
	// A bound decimal is written CAST(? AS ...).
	for c.at(i).Is(comparisons...) || direction > 0 && c.at(i).Is("(", "-", "+", ".", "cast") {
		i += direction
	}
	return c.at(i).number
}

func (c code) withConcat(text sqltext.Text, uses []use) string {
	text.Tokens = slices.Clone(text.Tokens)
	for _, u := range uses {
		first, last := &text.Tokens[c[u.first].index], &text.Tokens[c[u.last].index]
		first.Text = " CONCAT(" + first.Text
		last.Text += ")"
	}
	return text.String()
}
