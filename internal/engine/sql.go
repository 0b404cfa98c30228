package engine

import (
	"slices"
	"strconv"
	"strings"

	"terraform-provider-rowcount/internal/sqltext"
)

// SQL is text with bound values in their places. Placeholders are numbered only when it is rendered, so
// pieces combine freely.
type SQL []piece

type piece struct {
	text  string
	value Value // bound unless Null
}

// Raw is trusted SQL text.
func Raw(text string) SQL { return SQL{{text: text}} }

// Bound is a value that never becomes text.
func Bound(v Value) SQL {
	if v.Kind == Null {
		return Raw(" NULL ") // an untyped null parameter is refused where the keyword is not
	}
	return SQL{{value: v}}
}

// Concat puts pieces in a row.
func Concat(parts ...SQL) SQL { return slices.Concat(parts...) }

// Join puts a separator between pieces.
func Join(parts []SQL, separator string) SQL {
	var out SQL
	for i, p := range parts {
		if i > 0 {
			out = append(out, piece{text: separator})
		}
		out = append(out, p...)
	}
	return out
}

// Format replaces each %s of a constant format with the next part.
func Format(format string, parts ...SQL) SQL {
	var out SQL
	for _, p := range parts {
		before, after, _ := strings.Cut(format, "%s")
		out = append(append(out, piece{text: before}), p...)
		format = after
	}
	return append(out, piece{text: format})
}

// WithLimit adds the LIMIT clause that most engines have.
func WithLimit(query SQL, n int64) SQL { return Concat(query, Raw(" LIMIT "+strconv.FormatInt(n, 10))) }

// Render gives the statement and its arguments.
func Render(d Dialect, s SQL) (string, []Value) {
	var text strings.Builder
	var args []Value
	for _, p := range s {
		text.WriteString(p.text)
		if p.value.Kind != Null {
			args = append(args, p.value)
			text.WriteString(d.Placeholder(len(args), p.value))
		}
	}
	return text.String(), args
}

// Variable is a value, or a list of them.
type Variable []Value

// Variables is nil when the user set none, which leaves every colon in the SQL alone.
type Variables map[string]Variable

// Bind replaces the variables in checked SQL text.
func (vars Variables) Bind(text sqltext.Text) (SQL, error) {
	var out SQL
	var pending strings.Builder
	for _, token := range text.Tokens {
		if vars == nil || (token.Kind != sqltext.Variable && token.Kind != sqltext.NameVariable) {
			pending.WriteString(token.Text)
			continue
		}
		bound, err := vars.bind(token, text.Language)
		if err != nil {
			return nil, err
		}
		out = append(append(out, piece{text: pending.String() + " "}), bound...)
		pending.Reset()
		pending.WriteString(" ")
	}
	return append(out, piece{text: pending.String()}), nil
}

func (vars Variables) bind(token sqltext.Token, language sqltext.Language) (SQL, error) {
	name := token.VariableName()
	v, ok := vars[name]
	if !ok {
		return nil, Errorf(Failed, "%s is not among the variables (%s)", token.Text, sqltext.Listed(vars))
	}
	if len(v) == 0 {
		return nil, Errorf(Failed, "variable %q is an empty list, which SQL cannot express", name)
	}
	parts := make([]SQL, len(v))
	for i, value := range v {
		switch {
		case token.Kind == sqltext.Variable:
			parts[i] = Bound(value)
		case value.Kind != Text || value.Text == "" || strings.ContainsRune(value.Text, 0):
			return nil, Errorf(Failed, "%s stands for a name, so variable %q must be a string that is not empty", token.Text, name)
		default:
			parts[i] = Raw(language.Quote(value.Text))
		}
	}
	return Join(parts, ", "), nil
}
