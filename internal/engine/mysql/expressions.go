package mysql

import (
	"iter"
	"slices"
)

// terms are a statement, an expression, or a list of them.
type terms []term

// at gives an operator with no word outside the list.
func (list terms) at(i int) term {
	if i < 0 || i >= len(list) {
		return term{}
	}
	return list[i]
}

func (list terms) has(operators ...string) bool {
	return slices.ContainsFunc(list, func(t term) bool { return t.is(operators...) })
}

// cut gives what stands between these operators, each part with the operator before it.
func (list terms) cut(operators ...string) iter.Seq2[string, terms] {
	return func(yield func(string, terms) bool) {
		start := 0
		for i := range len(list) + 1 {
			if i < len(list) && !list[i].is(operators...) {
				continue
			}
			if i > start && !yield(list.at(start-1).word, list[start:i]) {
				return
			}
			start = i + 1
		}
	}
}

// items are the parts of a list with commas.
func (list terms) items() []terms {
	var items []terms
	for _, item := range list.cut(",") {
		items = append(items, item)
	}
	return items
}

// withoutAlias drops the word after an expression: its alias, or the unit of an interval.
func (list terms) withoutAlias() terms {
	for len(list) > 1 && list[len(list)-1].kind == aliasTerm {
		list = list[:len(list)-1]
	}
	return list
}

// row gives the values in (a, b), or else the expression itself.
func (list terms) row() []terms {
	if len(list) == 1 && list[0].kind == parenthesesTerm && list[0].inner.has(",") && len(list.selectLists()) == 0 {
		return list[0].inner.items()
	}
	return []terms{list}
}

// walk visits this list and every list inside it.
func (list terms) walk(visit func(terms)) {
	if len(list) == 0 {
		return
	}
	visit(list)
	for _, t := range list {
		t.inner.walk(visit)
		t.window.walk(visit)
	}
}

// selected is an item of a select list.
type selected struct {
	expression terms
	name       string // its alias or its column's name; "" if it has neither
}

// selectLists has one list for each branch of a query. It is empty if the terms are no query.
func (list terms) selectLists() [][]selected {
	var lists [][]selected
	for _, branch := range list.cut("union", "intersect", "except") {
		start := slices.IndexFunc(branch, func(t term) bool { return t.is("select") })
		if start >= 0 {
			lists = append(lists, selectList(branch[start+1:]))
		} else if branch[0].kind == parenthesesTerm && (len(branch) == 1 || branch[1].is("order", "limit")) {
			lists = append(lists, branch[0].inner.selectLists()...)
		}
	}
	return lists
}

func selectList(afterSelect terms) []selected {
	end := slices.IndexFunc(afterSelect, func(t term) bool { return t.is("from", "where", "order", "limit") })
	if end < 0 {
		end = len(afterSelect)
	}
	var list []selected
	for _, item := range afterSelect[:end].items() {
		last := len(item) - 1
		switch {
		case item.at(last - 1).is("as"):
			list = append(list, selected{item[:last-1], item[last].word})
		case item[last].kind == aliasTerm:
			list = append(list, selected{item[:last], item[last].word})
		case last == 0 && item[0].kind == nameTerm:
			list = append(list, selected{item, item[0].word})
		default:
			list = append(list, selected{expression: item})
		}
	}
	return list
}

// byColumn holds the values of several rows, column by column.
type byColumn [][]terms

// add takes a row's values from left to right.
func (columns *byColumn) add(column int, value terms) {
	if column == len(*columns) {
		*columns = append(*columns, nil)
	}
	(*columns)[column] = append((*columns)[column], value)
}

// columnsOf gives, for each column of a query, its expression in each branch.
func columnsOf(lists [][]selected) byColumn {
	var columns byColumn
	for _, list := range lists {
		for i, item := range list {
			columns.add(i, item.expression)
		}
	}
	return columns
}

// castParts gives the value and the type's name in CAST(x AS type), CONVERT(x, type) and CONVERT(x USING charset).
func (t term) castParts() (value terms, typeName string, isCast bool) {
	i := slices.IndexFunc(t.inner, func(t term) bool { return t.is("as", ",", "using") })
	if t.kind != callTerm || t.word != "cast" && t.word != "convert" || i < 0 {
		return nil, "", false
	}
	if t.inner[i].is("using") {
		return t.inner[:i], "char", true
	}
	return t.inner[:i], t.inner.at(i + 1).word, true
}
