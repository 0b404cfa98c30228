package check

import (
	"cmp"

	"terraform-provider-rowcount/internal/argument"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/sqltext"
)

// ValidateQuery checks sql without a database.
func (s *Spec) ValidateQuery() (sqltext.Text, error) {
	return onSomeEngine(func(syntax *sqltext.Syntax) (sqltext.Text, error) {
		text, _, err := s.BindQuery(syntax)
		return text, err
	})
}

// ValidateCondition checks a condition, such as where, without a database.
func ValidateCondition(condition string, variables engine.Variables, at argument.Path) (sqltext.Text, error) {
	return onSomeEngine(func(syntax *sqltext.Syntax) (sqltext.Text, error) {
		text, _, err := BindPredicate(syntax, condition, variables, at)
		return text, err
	})
}

// onSomeEngine refuses only what every engine would, since validate does not know which one it will be.
func onSomeEngine(parse func(*sqltext.Syntax) (sqltext.Text, error)) (sqltext.Text, error) {
	var firstErr error
	for _, syntax := range sqltext.Candidates {
		text, err := parse(syntax)
		if err == nil {
			return text, nil
		}
		firstErr = cmp.Or(firstErr, err)
	}
	return sqltext.Text{}, firstErr
}
