package mysql

import (
	"cmp"
	"slices"

	"terraform-provider-rowcount/internal/sqltext"
)

// numericUse is an expression that may be text, in a place where it may be read as a number.
type numericUse struct {
	first, last int // among the statement's tokens
	// mustConvert turns the text into a number beforehand, so it must be certain that the server would do that too.
	// That always warns. A CONCAT alone does not if the server keeps its value for later, or reads it as a DECIMAL.
	mustConvert bool
}

var (
	// conditionWords stand before a condition.
	conditionWords = []string{"where", "on", "having", "not", "and", "or", "xor"}
	computingWords = slices.Concat(arithmeticWords, []string{"interval"})
)

// useFinder collects a statement's numeric uses.
type useFinder struct {
	*typer
	uses []numericUse
}

func (ty *typer) numericUses(statement terms) []numericUse {
	f := useFinder{typer: ty}
	statement.walk(f.findInList)
	return f.uses
}

func (f *useFinder) add(expression terms, mustConvert bool) {
	isConstant := len(expression) == 1 && expression[0].kind == constantTerm // about which the server warns
	if !isConstant && f.typeOf(expression)&textType != 0 {
		f.uses = append(f.uses, numericUse{expression[0].first, expression[len(expression)-1].last, mustConvert})
	}
}

func (f *useFinder) findInList(list terms) {
	for word, part := range list.cut(clauseWords...) {
		expression := part.withoutAlias()
		if slices.Contains(conditionWords, word) || word == "" && list.at(len(expression)).is(conditionWords...) {
			f.add(expression, true) // a condition is true if it is not 0
		}
		if expression.has(comparisonWords...) {
			f.findInComparison(expression)
		}
		for _, side := range expression.cut(comparisonWords...) {
			if side.has(computingWords...) {
				f.findInComputation(side)
			}
		}
	}
	for _, t := range list {
		if t.kind == callTerm {
			f.findInCall(t)
		}
		if t.kind == caseTerm {
			f.findInCase(t.inner)
		}
	}
}

func (f *useFinder) findInComputation(computation terms) {
	// Bit operators also work on bytes, and an interval is added to a date.
	certain := !computation.has("&", "|", "^", "~", "interval")
	for word, operand := range computation.cut(computingWords...) {
		unit := operand[len(operand)-1] // of an interval; seconds are read as a DECIMAL
		isSeconds := word == "interval" && unit.kind == aliasTerm && unit.word == "second"
		f.add(operand.withoutAlias(), certain || isSeconds)
	}
}

func (f *useFinder) findInCall(call term) {
	value, typeName, isCast := call.castParts()
	arguments := call.inner.items()
	switch {
	case isCast && typeOfCast(typeName) == numberType && typeName != "signed" && typeName != "unsigned": // these two warn
		f.add(value, true)
	case len(arguments) == 0:
	case slices.Contains(bitFunctions, call.word):
		f.add(arguments[0], false)
	case call.word == "nullif", call.word == "field":
		f.addCompared(arguments)
	case slices.Contains(sizingFunctions, call.word):
		for _, argument := range arguments[1:] {
			f.add(argument, false)
		}
	case call.word == "if", slices.Contains(numberFormatters, call.word):
		f.add(arguments[0], true)
	case slices.Contains(numericFunctions, call.word):
		for _, argument := range arguments {
			f.add(argument, true)
		}
	}
}

// findInCase knows both forms: CASE WHEN condition, and CASE value WHEN value.
func (f *useFinder) findInCase(inner terms) {
	var tested []terms
	for word, part := range inner.cut("when", "then", "else") {
		if word != "then" && word != "else" {
			tested = append(tested, part)
		}
	}
	if !inner.at(0).is("when") {
		f.addCompared(tested)
		return
	}
	for _, condition := range tested {
		f.add(condition, true)
	}
}

// findInComparison compares rows column by column.
func (f *useFinder) findInComparison(comparison terms) {
	var columns byColumn
	addRow := func(row []terms) {
		for i, value := range row {
			columns.add(i, value)
		}
	}
	for word, side := range comparison.cut(comparisonWords...) {
		subquery := columnsOf(side.selectLists())
		switch {
		case len(subquery) > 1 || len(subquery) == 1 && word == "in":
			for i := range min(len(columns), len(subquery)) {
				f.addComparedWithSubquery(columns[i][0], subquery[i])
			}
		case word == "in":
			for _, item := range side[0].inner.items() {
				addRow(item.row())
			}
		default:
			addRow(side.row())
		}
	}
	for _, values := range columns {
		f.addCompared(values)
	}
}

// addCompared adds each value that is compared with one that may be a number.
func (f *useFinder) addCompared(values []terms) {
	var numbers []int
	certainNumbers := 0
	for i, value := range values {
		types := f.typeOf(value)
		if types&numberType != 0 {
			numbers = append(numbers, i)
		}
		if types == numberType {
			certainNumbers++
		}
	}
	for i, value := range values {
		if len(numbers) > 1 || len(numbers) == 1 && numbers[0] != i {
			f.add(value, certainNumbers == len(values)-1)
		}
	}
}

func (f *useFinder) addComparedWithSubquery(value terms, branches []terms) {
	valueType, subqueryType := f.typeOf(value), f.typeOfAny(branches...)
	if subqueryType&numberType != 0 {
		f.add(value, subqueryType == numberType)
	}
	if valueType&numberType != 0 {
		for _, branch := range branches {
			f.add(branch, valueType == numberType)
		}
	}
}

// withWarnings writes each use in a form that warns if the text is no number.
func withWarnings(text sqltext.Text, uses []numericUse) string {
	text.Tokens = slices.Clone(text.Tokens)
	innerFirst := func(a, b numericUse) int { return cmp.Compare(a.last-a.first, b.last-b.first) }
	for _, use := range slices.SortedFunc(slices.Values(uses), innerFirst) {
		before, after := " CONCAT(", ")"
		if use.mustConvert {
			before, after = " (CONCAT(", ") + 0)"
		}
		text.Tokens[use.first].Text = before + text.Tokens[use.first].Text
		text.Tokens[use.last].Text += after
	}
	return text.String()
}
