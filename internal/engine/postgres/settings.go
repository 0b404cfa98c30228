package postgres

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// trackedByPoolers are the start-up settings that PgBouncer passes on to whichever session serves a transaction.
var trackedByPoolers = []string{"application_name", "datestyle", "standard_conforming_strings", "timezone"}

// choosesRows reports a setting that decides which table a name means, or which of its rows are seen. A dotted
// name is an application's own, such as the tenant that a policy or a view reads.
func choosesRows(name string) bool {
	return name == "search_path" || name == "role" || strings.Contains(name, ".")
}

var (
	// option is one argument in libpq's `options`, with the -c before it. A backslash escapes any character.
	option        = regexp.MustCompile(`(?s)(-c\s*|--)?((?:\\.|[^\s\\])+)`)
	optionEscapes = regexp.MustCompile(`(?s)\\(.)`)
)

// splitSettings divides the settings that a URL asks for. A pooler refuses or ignores most start-up settings, so
// those that change a count are made in each transaction instead.
func splitSettings(asked map[string]string) (atStartUp, inTransaction map[string]string) {
	atStartUp = map[string]string{}
	var otherOptions []string
	for _, match := range option.FindAllStringSubmatch(asked["options"], -1) {
		name, value, _ := strings.Cut(optionEscapes.ReplaceAllString(match[2], "$1"), "=")
		name = strings.ToLower(strings.ReplaceAll(name, "-", "_"))
		if match[1] != "" && (choosesRows(name) || slices.Contains(trackedByPoolers, name)) {
			atStartUp[name] = value
		} else {
			otherOptions = append(otherOptions, match[0])
		}
	}
	for name, value := range asked { // as on the server, these win over options
		atStartUp[strings.ToLower(name)] = value
	}
	delete(atStartUp, "options")
	if len(otherOptions) > 0 {
		atStartUp["options"] = strings.Join(otherOptions, " ")
	}
	inTransaction = maps.Clone(atStartUp)
	maps.DeleteFunc(inTransaction, func(name, _ string) bool { return !choosesRows(name) })
	maps.DeleteFunc(atStartUp, func(name, _ string) bool { return choosesRows(name) })
	return atStartUp, inTransaction
}

var lowerCaseName = regexp.MustCompile(`^[a-z_][a-z0-9_]*$`)

// searchPathOf is the search path that holds exactly this schema.
func searchPathOf(schema string) string {
	if lowerCaseName.MatchString(schema) {
		return schema
	}
	return newLanguage(false).Quote(schema)
}
