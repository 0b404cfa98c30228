package mysql

import "strings"

// scope is the names that a statement gives and the tables that it reads. It has no levels: a name stands for
// everything that is called so anywhere in the statement.
type scope struct {
	tables []tableUse
	// subqueries holds the names of derived tables and common table expressions.
	subqueries map[string]bool
	// aliases holds the expressions that each column of a subquery stands for.
	aliases map[string][]terms
}

// tableUse is a table in a FROM clause.
type tableUse struct {
	schema string // "" for the session's
	name   string
	alias  string // its name, if it has no other
}

func scopeOf(statement terms) scope {
	s := scope{subqueries: map[string]bool{}, aliases: map[string][]terms{}}
	statement.walk(func(list terms) {
		if !list.has("select", "table", "union", "intersect", "except") {
			return
		}
		s.addSelectLists(list.selectLists())
		for word, clause := range list.cut("with", "select", "from", "table", "where", "group", "having", "window", "order", "limit") {
			switch word {
			case "with":
				s.addCommonTables(clause)
			case "from", "table":
				s.addTables(clause)
			}
		}
	})
	return s
}

func (s *scope) addAlias(name string, expressions ...terms) {
	if name != "" {
		s.aliases[name] = append(s.aliases[name], expressions...)
	}
}

// addSelectLists lets a name in the first branch of a UNION stand for that column in every branch.
func (s *scope) addSelectLists(lists [][]selected) {
	for branch, list := range lists {
		for i, item := range list {
			s.addAlias(item.name, item.expression)
			if branch > 0 && i < len(lists[0]) {
				s.addAlias(lists[0][i].name, item.expression)
			}
		}
	}
}

// addSubquery takes the names of its columns from a list, if it has one.
func (s *scope) addSubquery(name string, columnNames, query terms) {
	s.subqueries[name] = true
	names := columnNames.items()
	for i, expressions := range columnsOf(query.selectLists()) {
		if i < len(names) {
			s.addAlias(names[i][0].word, expressions...)
		}
	}
}

func (s *scope) addCommonTables(clause terms) {
	for _, definition := range clause.cut(",", "recursive") {
		s.addSubquery(definition[0].word, definition[0].inner, definition.at(2).inner)
	}
}

func (s *scope) addTables(clause terms) {
	for _, source := range clause.cut(",", "join", "straight_join", "lateral") {
		table, aliasAt := source[0], 1
		if source.at(1).is("as") {
			aliasAt = 2
		}
		alias := table.word
		if source.at(aliasAt).kind == aliasTerm {
			alias = source[aliasAt].word
		}
		switch {
		case table.kind == nameTerm:
			s.tables = append(s.tables, tableUse{table.qualifier, table.word, alias})
		case table.kind == parenthesesTerm && alias == "": // joins in parentheses
			s.addTables(table.inner)
		case table.word == "json_table":
			s.addJSONColumns(table.inner)
		default:
			s.addSubquery(alias, source.at(aliasAt+1).inner, table.inner)
		}
	}
}

// addJSONColumns reads each "name type PATH ..." of a JSON_TABLE, nested ones too.
func (s *scope) addJSONColumns(arguments terms) {
	arguments.walk(func(list terms) {
		for _, item := range list.items() {
			if item[0].kind == nameTerm && item.at(1).kind == aliasTerm {
				s.addAlias(item[0].word, terms{{kind: constantTerm, fixedType: typeOfColumn(item[1].word)}})
			}
		}
	})
}

// names is the same for statements that differ only in their values.
func (list terms) names() string {
	var b strings.Builder
	list.walk(func(list terms) {
		for _, t := range list {
			if t.kind == nameTerm {
				b.WriteString(t.qualifier + "." + t.word + " ")
			}
		}
	})
	return b.String()
}
