package engine

import (
	"strings"

	"terraform-provider-rowcount/internal/sqltext"
)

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
		case !language.NameFits(value.Text):
			return nil, Errorf(Failed, "%s stands for a name, but variable %q is longer than any name on this server", token.Text, name)
		default:
			parts[i] = Raw(language.Quote(value.Text))
		}
	}
	return Join(parts, ", "), nil
}
