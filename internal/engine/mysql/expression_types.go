package mysql

import (
	"slices"
	"strings"
)

// typeSet is the types that a value may have. It has several where a name can mean several columns, and none for NULL.
type typeSet uint8

const (
	textType typeSet = 1 << iota // or bytes
	numberType
	otherType

	// unknownType is not text, so that a keyword that is taken for a name is never rewritten. A function that gives
	// text warns by itself when it is read as a number.
	unknownType = numberType | otherType
)

var (
	// choosingFunctions give one of their arguments.
	choosingFunctions = []string{"coalesce", "greatest", "ifnull", "least"}
	// passingFunctions give a value of their first argument.
	passingFunctions = []string{"any_value", "first_value", "lag", "last_value", "lead", "max", "min", "nth_value", "nullif"}
	textFunctions    = []string{
		"concat", "concat_ws", "date_format", "elt", "format", "group_concat", "hex", "insert", "json_unquote", "json_value",
		"lcase", "left", "lower", "lpad", "ltrim", "md5", "mid", "regexp_replace", "regexp_substr", "repeat", "replace",
		"reverse", "right", "rpad", "rtrim", "sha1", "sha2", "substr", "substring", "substring_index", "trim", "ucase", "unhex",
		"upper",
	}
	// numericFunctions read every argument as a number, and give one.
	numericFunctions = []string{
		"abs", "acos", "asin", "atan", "atan2", "avg", "ceil", "ceiling", "cos", "cot", "degrees", "exp", "floor", "ln", "log",
		"log10", "log2", "mod", "pow", "power", "radians", "round", "sign", "sin", "sqrt", "std", "stddev", "stddev_pop",
		"stddev_samp", "sum", "tan", "truncate", "var_pop", "var_samp", "variance",
	}
	// numberFormatters read their first argument as a number.
	numberFormatters = []string{"format", "from_days", "from_unixtime", "makedate", "maketime", "sec_to_time"}
	// sizingFunctions take a text, and then a length or a place in it.
	sizingFunctions = []string{"left", "lpad", "mid", "repeat", "right", "rpad", "substr", "substring", "substring_index"}
	// bitFunctions read their argument as a number, unless it is bytes.
	bitFunctions = []string{"bit_and", "bit_count", "bit_or", "bit_xor"}
)

// typer tells the types of a statement's expressions. To the zero typer, every name may be text or a number.
type typer struct {
	scope
	// columns is for the names without a qualifier, and qualified for the others, by that qualifier.
	columns   columnTypes
	qualified map[string]columnTypes
	resolved  map[string]typeSet
	// missed is whether a name was asked for that is no column and no alias.
	missed bool
}

// newTyper takes the columns of each of the scope's tables.
func newTyper(s scope, byTable map[tableUse]columnTypes) *typer {
	ty := &typer{scope: s, columns: columnTypes{}, qualified: map[string]columnTypes{}, resolved: map[string]typeSet{}}
	for table, columns := range byTable {
		ty.columns.add(columns)
		if ty.qualified[table.alias] == nil {
			ty.qualified[table.alias] = columnTypes{}
		}
		ty.qualified[table.alias].add(columns)
	}
	for _, table := range s.tables {
		if s.subqueries[table.name] || s.subqueries[table.alias] {
			delete(ty.qualified, table.alias)
		}
	}
	return ty
}

func (ty *typer) typeOf(expression terms) typeSet {
	switch {
	case len(expression) == 1:
		return ty.typeOfTerm(expression[0])
	case expression.has(clauseWords...), expression.has(comparisonWords...):
		return numberType // a condition
	case expression.has("interval"):
		return otherType
	case expression.has("||"):
		return textType
	case expression.has(arithmeticWords...):
		return numberType
	}
	return unknownType
}

// typeOfAny is the type of a value that is one of these. If one is text, the server makes text of all.
func (ty *typer) typeOfAny(expressions ...terms) typeSet {
	var types typeSet
	for _, expression := range expressions {
		t := ty.typeOf(expression)
		if t == textType {
			return textType
		}
		types |= t
	}
	return types
}

func (ty *typer) typeOfTerm(t term) typeSet {
	switch {
	case t.fixedType != 0 || t.kind == constantTerm:
		return t.fixedType
	case t.kind == nameTerm:
		return ty.typeOfName(t.qualifier, t.word)
	case t.kind == callTerm:
		return ty.typeOfCall(t)
	case t.kind == caseTerm:
		var results []terms
		for word, part := range t.inner.cut("when", "then", "else") {
			if word == "then" || word == "else" {
				results = append(results, part)
			}
		}
		return ty.typeOfAny(results...)
	case t.kind == parenthesesTerm:
		if columns := columnsOf(t.inner.selectLists()); len(columns) > 0 {
			return ty.typeOfAny(columns[0]...)
		}
		return ty.typeOf(t.inner)
	}
	return otherType
}

func (ty *typer) typeOfCall(call term) typeSet {
	if _, typeName, isCast := call.castParts(); isCast {
		return typeOfCast(typeName)
	}
	arguments := call.inner.items()
	switch {
	case len(arguments) == 0:
		return unknownType
	case call.word == "if":
		return ty.typeOfAny(arguments[1:]...)
	case slices.Contains(choosingFunctions, call.word):
		return ty.typeOfAny(arguments...)
	case slices.Contains(passingFunctions, call.word):
		return ty.typeOf(arguments[0])
	case slices.Contains(textFunctions, call.word):
		return textType
	case slices.Contains(numericFunctions, call.word), call.word == "count":
		return numberType
	}
	return unknownType
}

func typeOfCast(typeName string) typeSet {
	switch typeName {
	case "char", "nchar", "binary":
		return textType
	case "decimal", "dec", "double", "float", "real", "signed", "unsigned":
		return numberType
	}
	return otherType
}

func (ty *typer) typeOfName(qualifier, name string) typeSet {
	if ty.columns == nil {
		return textType | numberType
	}
	if types := ty.qualified[strings.ToLower(qualifier)][name]; types != 0 {
		return types
	}
	if types, known := ty.resolved[name]; known {
		return types
	}
	types := ty.columns[name]
	ty.resolved[name] = types // for an alias that names its own column, as in trim(note) AS note
	for _, expression := range ty.aliases[name] {
		types |= ty.typeOf(expression)
	}
	if types == 0 {
		types, ty.missed = unknownType, true
	}
	ty.resolved[name] = types
	return types
}
