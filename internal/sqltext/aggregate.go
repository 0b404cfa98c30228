package sqltext

import (
	"cmp"
	"maps"
	"strings"
)

// LoneAggregate describes a query that returns the same number of rows whatever the data, so that counting them
// says nothing. The zero value stands for any other query.
type LoneAggregate struct {
	// Function is what makes it so, such as "count" or "exists".
	Function string
	// OnlyColumn says that the result is one value.
	OnlyColumn bool
}

// LoneAggregate follows the query through WITH, subqueries and UNION ALL.
func (t Text) LoneAggregate() LoneAggregate { return t.loneAggregate(nil) }

// commonTables holds what is known of each name that a WITH has defined, in lower case.
type commonTables map[string]LoneAggregate

func (t Text) loneAggregate(tables commonTables) LoneAggregate {
	if t.at(0).Is("with") {
		t, tables = t.afterWith(tables)
	}
	if branches := t.split(func(i int) bool { return t.at(i).Is("union", "intersect", "except") }); len(branches) > 1 {
		return loneBranches(branches, tables)
	}
	switch {
	case t.at(0).Is("("):
		return t.inside(0).loneAggregate(tables)
	case t.at(0).Is("table"):
		return tables[strings.ToLower(t.at(1).Name())]
	case !t.at(0).Is("select"), t.HasClause("having"), t.HasClause("qualify"), t.groupsByKeys():
		return LoneAggregate{}
	}
	list, from := t.part(1, t.endOfClause(1)), Text{}
	if start := t.find(t.isFrom); start >= 0 {
		from = t.part(start+1, t.endOfClause(start+1))
	}
	if list.calls(setReturning) {
		return LoneAggregate{}
	}
	function := list.aggregateCall()
	switch {
	case function != "" || t.HasClause("where"):
	case len(from.code) == 0 || len(from.code) == 1 && from.at(0).Is("dual"):
		function = list.subqueryCall(tables)
	default:
		source := from.loneSources(tables)
		if list.at(len(list.code) - 1).Is("*") {
			return LoneAggregate{source.Function, source.OnlyColumn && !list.HasClause(",")}
		}
		function = source.Function
	}
	return LoneAggregate{function, function != "" && !list.HasClause(",")}
}

// afterWith reads the definitions of a WITH, and gives the query that follows them.
func (t Text) afterWith(outer commonTables) (Text, commonTables) {
	tables := commonTables{}
	maps.Copy(tables, outer)
	name := ""
	for i := 1; i < len(t.code); i += 1 + t.code[i].span {
		switch token := t.at(i); {
		case name == "" && !token.Is("recursive"):
			name = strings.ToLower(token.Name())
		case token.Is("(") && t.at(i-1).Is("as", "materialized"):
			tables[name] = t.inside(i).loneAggregate(tables)
		case token.Is(","):
			name = ""
		case token.Is("select", "table", "values", "(") && t.at(i-1).Is(")"):
			return t.part(i, len(t.code)), tables
		}
	}
	return Text{}, tables
}

// loneBranches holds only for UNION ALL. The other operators drop equal rows, so their count does tell something.
func loneBranches(branches []Text, tables commonTables) LoneAggregate {
	var last LoneAggregate
	for i, branch := range branches {
		if i > 0 && !branch.hasAt(0, []string{"union", "all"}) {
			return LoneAggregate{}
		}
		if i > 0 {
			branch = branch.part(2, len(branch.code))
		}
		last = branch.loneAggregate(tables)
		if last.Function == "" {
			break
		}
	}
	return LoneAggregate{Function: last.Function}
}

// split cuts the text before each token outside all parentheses that matches.
func (t Text) split(matches func(i int) bool) []Text {
	var parts []Text
	start := 0
	for i := 0; i < len(t.code); i += 1 + t.code[i].span {
		if i > 0 && matches(i) {
			parts = append(parts, t.part(start, i))
			start = i
		}
	}
	return append(parts, t.part(start, len(t.code)))
}

// groupsByKeys is false for GROUP BY (), which makes one group of all rows.
func (t Text) groupsByKeys() bool {
	return t.HasClause("group", "by") && !t.HasClause("group", "by", "(", ")")
}

// endOfClause is the index at which the clause that holds start ends.
func (t Text) endOfClause(start int) int {
	rest := t.part(start, len(t.code))
	end := rest.find(func(i int) bool {
		return rest.isFrom(i) || rest.at(i).Is("where", "limit", "fetch") || rest.at(i).Is("order", "group") && rest.at(i+1).Is("by")
	})
	if end < 0 {
		return len(t.code)
	}
	return start + end
}

// loneSources reads a FROM clause, all of whose tables must be lone aggregates that no join condition can drop.
func (t Text) loneSources(tables commonTables) LoneAggregate {
	sources := t.split(func(i int) bool { return t.at(i).Is(",", "join") })
	var lone LoneAggregate
	afterLeft := false
	for i, source := range sources {
		if i > 0 {
			source = source.part(1, len(source.code))
		}
		switch {
		case !afterLeft && (source.HasClause("on") || source.HasClause("using")), source.HasClause("natural"):
			return LoneAggregate{}
		case source.at(0).Is("("):
			lone = source.inside(0).loneAggregate(tables)
		case source.at(1).Is(".", "("):
			return LoneAggregate{}
		default:
			lone = tables[strings.ToLower(source.at(0).Name())]
		}
		if lone.Function == "" {
			return LoneAggregate{}
		}
		afterLeft = source.HasClause("left")
	}
	return LoneAggregate{lone.Function, lone.OnlyColumn && len(sources) == 1}
}

func (t Text) isSubquery(i int) bool { return t.at(i).Is("(") && t.at(i+1).Is("select", "with") }

// findCall is the index of the first function name outside subqueries that matches, or -1.
func (t Text) findCall(matches func(i int) bool) int {
	for i := 0; i < len(t.code); i++ {
		switch {
		case t.isSubquery(i):
			i = t.closing(i)
		case t.at(i).Kind == Word && t.at(i+1).Is("(") && matches(i):
			return i
		}
	}
	return -1
}

func (t Text) calls(functions map[string]bool) bool {
	return t.findCall(func(i int) bool { return functions[strings.ToLower(t.at(i).Text)] }) >= 0
}

// aggregateCall names the first aggregate of a select list.
func (t Text) aggregateCall() string { return strings.ToLower(t.at(t.findCall(t.isAggregate)).Text) }

// isAggregate knows the built-in aggregates by name, and others by the clauses that only an aggregate takes.
func (t Text) isAggregate(i int) bool {
	name, arguments := strings.ToLower(t.at(i).Text), t.inside(i+1)
	next := t.closing(i+1) + 1
	hasOwnClause := arguments.at(0).Is("distinct")
	for _, clause := range [][]string{{"within", "group", "("}, {"filter", "("}} {
		if t.hasAt(next, clause) {
			hasOwnClause = true
			next = t.closing(next+len(clause)-1) + 1
		}
	}
	switch {
	case t.at(next).Is("over") || t.at(next).Is("ignore", "respect") && t.at(next+1).Is("nulls"):
		return false
	case name == "min" || name == "max":
		return !arguments.HasClause(",") // SQLite's max(a, b) is no aggregate
	}
	return hasOwnClause || aggregates[name] || strings.HasSuffix(name, "_agg") || strings.HasPrefix(name, "regr_")
}

// subqueryCall names what the first subquery of a select list does. With no table of its own, the query has one row.
func (t Text) subqueryCall(tables commonTables) string {
	for i := range t.code {
		switch {
		case !t.isSubquery(i):
		case t.at(i - 1).Is("exists"):
			return "exists"
		default:
			return cmp.Or(t.inside(i).loneAggregate(tables).Function, "select")
		}
	}
	return ""
}

var (
	// aggregates are those of any engine: validate does not know which it will be.
	aggregates = wordSet(`
		any_value approx_distinct approx_most_frequent approx_percentile approx_set arbitrary avg bit_and bit_or bit_xor
		bool_and bool_or checksum corr count count_if covar_pop covar_samp every geometric_mean group_concat histogram
		json_agg_strict json_arrayagg json_group_array json_group_object json_objectagg jsonb_agg_strict jsonb_group_array
		jsonb_group_object kurtosis listagg map_union max_by median min_by numeric_histogram skewness std stddev
		stddev_pop stddev_samp sum total var_pop var_samp variance xmlagg`)
	// setReturning functions make many rows of one value in a select list.
	setReturning = wordSet(`
		generate_series generate_subscripts json_array_elements json_array_elements_text json_each json_each_text
		json_object_keys jsonb_array_elements jsonb_array_elements_text jsonb_each jsonb_each_text jsonb_object_keys
		jsonb_path_query regexp_matches regexp_split_to_table string_to_table unnest`)
)
