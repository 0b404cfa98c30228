package check

import (
	"cmp"

	"terraform-provider-rowcount/internal/argument"
	"terraform-provider-rowcount/internal/connect"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/sqltext"
)

// ValidateQuery checks sql without a database.
func (s *Spec) ValidateQuery() (sqltext.Text, error) {
	return onSomeEngine(func(language sqltext.Language) (sqltext.Text, error) {
		text, _, err := s.BindQuery(language)
		return text, err
	})
}

// ValidateCondition checks a condition, such as where, without a database.
func ValidateCondition(condition string, variables engine.Variables, at argument.Path) (sqltext.Text, error) {
	return onSomeEngine(func(language sqltext.Language) (sqltext.Text, error) {
		text, _, err := BindPredicate(language, condition, variables, at)
		return text, err
	})
}

// onSomeEngine refuses only what every engine would, since validate does not know which one it will be.
func onSomeEngine(parse func(sqltext.Language) (sqltext.Text, error)) (sqltext.Text, error) {
	var firstErr error
	for _, language := range connect.Languages() {
		text, err := parse(language)
		if err == nil {
			return text, nil
		}
		firstErr = cmp.Or(firstErr, err)
	}
	return sqltext.Text{}, firstErr
}
