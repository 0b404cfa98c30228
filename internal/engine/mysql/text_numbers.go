package mysql

// MySQL, unlike MariaDB, gives no warning when it reads a TEXT or BLOB column as a number: '1,500' is silently 1.
// It does warn about CONCAT(column), which is the same text. So a statement that seems to use such a column as a
// number is run a second time in that form, only for its warnings. A wrong guess costs time and changes no result.

import (
	"context"
	"math"
	"slices"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/sqltext"
)

func (c *conn) reportTextUsedAsNumbers(ctx context.Context, text sqltext.Text, args []engine.Value, sink engine.Sink) error {
	code := codeOf(text, args)
	uses := code.numericUses()
	if len(uses) == 0 {
		return nil
	}
	columns, err := c.database.columns.of(ctx, c.wire, code, uses)
	if err != nil {
		return err
	}
	uses = slices.DeleteFunc(uses, func(u use) bool { return !u.readsTextAsNumber(columns) })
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

// operand is a name with its qualifiers, and with any calls around it that hand its value on as it is.
type operand struct {
	name        string
	first, last int
}

// use is an operand that is read as a number: always, or if the column that it is compared with holds numbers.
type use struct {
	operand
	comparedWith string
}

func (u use) readsTextAsNumber(columns columnTypes) bool {
	return columns[u.name]&textType != 0 && (u.comparedWith == "" || columns[u.comparedWith] == numberType)
}

var (
	arithmetic       = []string{"+", "-", "*", "/", "%", "div", "mod"}
	comparisonSigns  = []string{"=", "<", ">", "!"}
	comparisons      = slices.Concat(comparisonSigns, []string{"not", "between", "in"})
	numericFunctions = []string{"abs", "avg", "ceil", "ceiling", "floor", "mod", "round", "sign", "stddev", "sum", "truncate"}
	// passingFunctions give text if their first argument is text.
	passingFunctions = []string{"any_value", "coalesce", "ifnull", "max", "min", "nullif"}
	notColumns       = []string{"select", "from", "not", "null", "distinct", "case", "interval", "current_date", "current_timestamp"}
)

func (c code) operands() []operand {
	var operands []operand
	closers := c.closers()
	for last, token := range c {
		if token.name() == "" || token.Is(notColumns...) || c.at(last+1).Is(".", "(") {
			continue
		}
		o := operand{token.name(), last, last}
		for c.at(o.first - 1).Is(".") {
			o.first -= 2
		}
		for c.at(o.first-1).Is("(") && c.at(o.first-2).Is(passingFunctions...) && c.at(o.last+1).Is(",", ")") {
			closer := closers[o.first-1]
			if closer <= o.last || c.at(closer+1).Is("over") {
				break
			}
			o.first, o.last = o.first-2, closer
		}
		if o.first >= 0 {
			operands = append(operands, o)
		}
	}
	return operands
}

// aliases gives, for each name, the aliases that the select lists give it.
func (c code) aliases() map[string][]string {
	aliases := map[string][]string{}
	for _, o := range c.operands() {
		alias := o.last + 1
		if c.at(alias).Is("as") {
			alias++
		}
		if c.at(o.first-1).Is("select", "distinct", ",") && c.at(alias).name() != "" && c.at(alias+1).Is(",", "from") {
			aliases[o.name] = append(aliases[o.name], c.at(alias).name())
		}
	}
	return aliases
}

// numericUses finds the operands in arithmetic, in a numeric function, and in a comparison with a number or a column.
func (c code) numericUses() []use {
	var uses []use
	operands := c.operands()
	for i, o := range operands {
		before, after := c.at(o.first-1), c.at(o.last+1)
		computed := before.Is(arithmetic...) || after.Is(arithmetic...) ||
			before.Is("(") && c.at(o.first-2).Is(numericFunctions...) || after.Is("as") && c.at(o.last+2).Is("double", "float", "real")
		if computed || c.comparedWithNumber(o.last, +1) || c.comparedWithNumber(o.first, -1) {
			uses = append(uses, use{operand: o})
		}
		if i > 0 && c.compared(operands[i-1], o) {
			uses = append(uses, use{operands[i-1], o.name}, use{o, operands[i-1].name})
		}
	}
	return uses
}

// compared reports two operands with only a comparison between them.
func (c code) compared(left, right operand) bool {
	i := left.last + 1
	for c.at(i).Is(comparisonSigns...) {
		i++
	}
	return i > left.last+1 && i == right.first && !isString(c.at(right.last+1).Token) // as in DATE '2024-01-01'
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
