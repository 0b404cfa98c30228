package mysql

// A statement is read only as far as text_numbers.go needs: into values and the words between them. The server has
// already accepted it, so nothing here checks its grammar.

import (
	"slices"
	"strings"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/sqltext"
)

type termKind uint8

const (
	operatorTerm termKind = iota // a symbol or a keyword
	aliasTerm                    // a name that is being given, or the type of a cast
	constantTerm                 // written or bound
	nameTerm                     // of a column or a table
	callTerm
	parenthesesTerm
	caseTerm
)

// term is a value, or a word between values.
type term struct {
	kind termKind
	// word is the operator, or the last part of the name, in lower case and without quotes.
	word string
	// qualifier is the part of a name before its last, in its own case and without quotes.
	qualifier string
	// fixedType is the type of a constant, or of a value whose prefix or suffix decides its type.
	fixedType typeSet
	// inner is what stands between the parentheses, or between CASE and END.
	inner terms
	// window is what stands in the parentheses after OVER.
	window terms
	// first and last are its place among the statement's tokens.
	first, last int
}

func (t term) is(operators ...string) bool {
	return t.kind == operatorTerm && slices.Contains(operators, t.word)
}

func (t term) isValue() bool { return t.kind > aliasTerm }

var (
	// clauseWords end one expression and start the next.
	clauseWords = []string{
		",", "and", "as", "asc", "by", "cross", "desc", "else", "except", "exists", "from", "group", "having", "inner",
		"intersect", "join", "lateral", "left", "limit", "natural", "not", "on", "or", "order", "outer", "partition",
		"recursive", "right", "select", "separator", "straight_join", "table", "then", "union", "using", "when", "where",
		"window", "with", "xor",
	}
	comparisonWords = []string{"=", "<", ">", "between", "in", "is"}
	arithmeticWords = []string{"+", "-", "*", "/", "%", "&", "|", "^", "~", "!", "div", "mod"}
	keywords        = slices.Concat(clauseWords, comparisonWords, arithmeticWords, []string{"interval", "like", "regexp", "rlike"})
	// modifiers say nothing about types.
	modifiers = []string{"all", "distinct", "distinctrow", "sql_big_result", "sql_small_result"}
	// constantWords are the constants that are written as one word.
	constantWords = map[string]typeSet{
		"null": 0, "true": numberType, "false": numberType,
		"current_date": otherType, "current_time": otherType, "current_timestamp": otherType,
	}
)

// termReader takes terms from the front of a statement.
type termReader struct {
	language
	tokens []placedToken
	args   []engine.Value
	last   int // the place of the last token taken
}

// placedToken is a token that is not space.
type placedToken struct {
	sqltext.Token
	index int
}

func (l language) readTerms(text sqltext.Text, args []engine.Value) terms {
	r := termReader{language: l, args: args}
	for i, token := range text.Tokens {
		if token.Kind != sqltext.Space {
			r.tokens = append(r.tokens, placedToken{token, i})
		}
	}
	return r.list(")")
}

func (r *termReader) peek(ahead int) placedToken {
	if ahead >= len(r.tokens) {
		return placedToken{}
	}
	return r.tokens[ahead]
}

func (r *termReader) take() placedToken {
	token := r.peek(0)
	if len(r.tokens) > 0 {
		r.tokens, r.last = r.tokens[1:], token.index
	}
	return token
}

// skip takes these symbols or keywords, if they come next.
func (r *termReader) skip(sequence ...string) bool {
	for i, word := range sequence {
		if !r.peek(i).Is(word) {
			return false
		}
	}
	for range sequence {
		r.take()
	}
	return true
}

// list reads terms up to a closing parenthesis or END. It writes some operators in one way: the AND of a BETWEEN as
// "between", and ANY, SOME and ALL as "in". It drops the NOT of NOT IN, IS NOT and their like.
func (r *termReader) list(end string) terms {
	var list terms
	inBetween := false
	for len(r.tokens) > 0 && !r.peek(0).Is(")") {
		previous := list.at(len(list) - 1)
		if previous.isValue() && r.skip(end) { // anywhere else, END is a column's name
			return list
		}
		t := r.term(previous)
		switch {
		case t.is(modifiers...), t.is("not") && (previous.isValue() || previous.is("is")):
			continue
		case t.is("between"):
			inBetween = true
		case t.is("and") && inBetween:
			t.word, inBetween = "between", false
		}
		list = append(list, t)
	}
	r.skip(end)
	return list
}

func (r *termReader) term(previous term) term {
	first := r.peek(0).index
	t, isOperator := r.operator(previous)
	if !isOperator {
		t = r.value(previous)
		r.readSuffixes(&t)
	}
	t.first, t.last = first, r.last
	return t
}

func (r *termReader) operator(previous term) (term, bool) {
	next := r.peek(0)
	word := strings.ToLower(next.Text)
	isCall := next.Is("left", "right", "mod") && r.peek(1).Is("(") && !previous.isValue()
	switch {
	case r.skip("&", "&"):
		word = "and"
	case r.skip("!", "="):
		word = "="
	case r.skip("|", "|"):
		word = "or"
		if r.pipesJoinText {
			word = "||"
		}
	case previous.is(comparisonWords...) && next.Is("any", "some", "all") && r.peek(1).Is("("):
		r.take()
		word = "in"
	case next.Is(keywords...) && !isCall, next.Is(modifiers...), next.Kind == sqltext.Symbol && !next.Is("(", "?", "."):
		r.take()
	default:
		return term{}, false
	}
	return term{kind: operatorTerm, word: word}, true
}

func (r *termReader) value(previous term) term {
	token := r.take()
	word := strings.ToLower(token.Name())
	constantType, isConstant := constantWords[word]
	switch {
	case token.Is("("):
		return term{kind: parenthesesTerm, inner: r.list(")")}
	case token.Is("?"):
		return term{kind: constantTerm, fixedType: r.takeArg()}
	case token.Is(".") && r.peek(0).Kind == sqltext.Literal: // as in .5
		return r.value(previous)
	case token.Kind == sqltext.Literal:
		return term{kind: constantTerm, fixedType: typeOfLiteral(token.Token)}
	case previous.isValue() || previous.is("as"):
		return term{kind: aliasTerm, word: word}
	case token.Is("case"):
		return term{kind: caseTerm, inner: r.list("end")}
	case token.Is("binary") && len(r.tokens) > 0 && !r.peek(0).Is(")"):
		t := r.value(previous)
		t.fixedType = textType
		return t
	case token.Kind == sqltext.Word && r.peek(0).IsString() && introducesString(word):
		r.take()
		return term{kind: constantTerm, fixedType: otherType}
	case token.Kind == sqltext.Word && isConstant && !r.peek(0).Is("("):
		return term{kind: constantTerm, fixedType: constantType}
	}
	return r.nameOrCall(token.Name())
}

func (r *termReader) nameOrCall(name string) term {
	t := term{kind: nameTerm}
	for r.skip(".") {
		t.qualifier, name = name, r.take().Name()
	}
	t.word = strings.ToLower(name)
	if r.skip("(") {
		t.kind, t.inner = callTerm, r.list(")")
	}
	return t
}

// readSuffixes reads what binds to a value more tightly than any operator.
func (r *termReader) readSuffixes(t *term) {
	for {
		switch {
		case r.skip("over", "("):
			t.window = r.list(")")
		case r.skip("over"), r.skip("collate"):
			r.take()
		case r.skip("-", ">", ">"):
			r.take()
			t.fixedType = textType
		case r.skip("-", ">"):
			r.take()
			t.fixedType = otherType
		default:
			return
		}
	}
}

func (r *termReader) takeArg() typeSet {
	if len(r.args) == 0 {
		return 0
	}
	kind := r.args[0].Kind
	r.args = r.args[1:]
	if kind == engine.Number || kind == engine.Bool {
		return numberType
	}
	return textType
}

// introducesString knows the word in DATE '2024-01-01', x'ff' and _utf8mb4'a'.
func introducesString(word string) bool {
	return strings.HasPrefix(word, "_") || slices.Contains([]string{"date", "time", "timestamp", "b", "n", "x"}, word)
}

func typeOfLiteral(t sqltext.Token) typeSet {
	switch {
	case t.IsString():
		return textType
	case strings.HasPrefix(t.Text, "0x"):
		return otherType
	}
	return numberType
}
