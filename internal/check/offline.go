package check

import (
	"cmp"

	"terraform-provider-rowcount/internal/argument"
	"terraform-provider-rowcount/internal/connect"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/query"
	"terraform-provider-rowcount/internal/sqltext"
)

// ValidateQuery checks sql without a database.
func (s *Spec) ValidateQuery() (sqltext.Text, error) {
	return onSomeEngine(func(language sqltext.Language) (query.Bound, error) {
		bound, err := query.BindQuery(language, s.SQL, s.Variables)
		if err != nil {
			return query.Bound{}, err
		}
		if err := s.checkQuery(bound.Text); err != nil {
			return query.Bound{}, err
		}
		return bound, nil
	})
}

// ValidateCondition checks a condition, such as where, without a database.
func ValidateCondition(condition string, variables engine.Variables, at argument.Path) (sqltext.Text, error) {
	return onSomeEngine(func(language sqltext.Language) (query.Bound, error) {
		return query.BindCondition(language, condition, variables, at)
	})
}

// onSomeEngine refuses only what every engine would, since validate does not know which one it will be.
func onSomeEngine(bind func(sqltext.Language) (query.Bound, error)) (sqltext.Text, error) {
	var firstErr error
	for _, language := range connect.Languages() {
		bound, err := bind(language)
		if err == nil {
			return bound.Text, nil
		}
		firstErr = cmp.Or(firstErr, err)
	}
	return sqltext.Text{}, firstErr
}

// checkQuery refuses a query that the check's other arguments cannot apply to.
func (s *Spec) checkQuery(text sqltext.Text) error {
	if s.SQL == "" {
		return nil
	}
	if text.IsListing() && (s.Where != "" || len(s.GroupBy)+len(s.Split)+len(s.Rules) > 0) {
		return argument.Named("sql").Errorf("where, group_by, split and rule need a SELECT; " +
			"the rows of SHOW, DESCRIBE and PRAGMA can only be counted or returned")
	}
	if s.FailsApply {
		return s.AlwaysOneRow(text)
	}
	return nil
}

// AlwaysOneRow describes a query whose count says nothing about the data; it is nil for any other.
func (s *Spec) AlwaysOneRow(text sqltext.Text) error {
	if s.ValueColumn != "" || s.Where != "" || len(s.Split)+len(s.Rules) > 0 {
		return nil
	}
	lone := text.LoneAggregate()
	if lone.Function == "" || (s.IncludeRows && (lone.Function != "count" || !lone.OnlyColumn)) {
		return nil
	}
	return argument.Named("sql").Errorf("the rows that sql returns are counted, and a lone %s(...) returns 1 row whatever the table holds; "+
		"name its column in value_column to put the limits on its value, or select the rows themselves", lone.Function)
}

// NeedsLimit refuses a blocking query whose meaning we would have to guess.
func (s *Spec) NeedsLimit() error {
	name := "sql"
	if s.SQL == "" {
		name = "where"
	}
	return argument.Named(name).Errorf("a check with %s that can fail must write a limit, because the default (greater_than = 0) would pass "+
		"exactly when a query for bad rows finds some; add equal_to = 0 if there should be none, or at_least = 1 if there should be some", name)
}
