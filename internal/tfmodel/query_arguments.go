package tfmodel

import (
	"strings"
	"time"

	"terraform-provider-rowcount/internal/check"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/sqltext"
)

// These arguments are the same for a check and a comparison, each of which stores them in its own Spec.

func variablesArg[T any](set func(*T, engine.Variables)) arg[T] {
	doc := "An object of values for the SQL. There, `:name` is a bound parameter (a list expands, for `in (:ids)`) " +
		"and `:\"name\"` is a quoted identifier. Default: none, and colons are left alone."
	return newArg("variables", dynamicAttribute(doc), func(r *reader, _ string) engine.Variables { return r.variables() }, set)
}

func allowWarningsArg[T any](set func(*T, bool)) arg[T] {
	return boolArg("allow_warnings", "MySQL and MariaDB warn when they convert a value, cut it or divide by zero. By default that is an error. "+
		"Set this to true for SQL that does so on purpose. A result that was cut short is always an error.", set)
}

func timeoutArg[T any](set func(*T, time.Duration)) arg[T] {
	return durationArg("timeout", "The time that each query may take, such as `\"30s\"`. Default: the database's `timeout`.", set)
}

const databaseDoc = "A key of the provider's `databases`. Default: the database of the provider's `url`."

// condition validates an argument that holds a SQL condition, and gives its text.
func (r *reader) condition(name string, variables engine.Variables) sqltext.Text {
	where := r.raw(name)
	if strings.TrimSpace(where) == "" {
		return sqltext.Text{}
	}
	text, err := check.ValidateCondition(where, variables, r.at.With(name))
	r.report(err)
	return text
}
