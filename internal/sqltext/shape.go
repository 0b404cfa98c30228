package sqltext

import (
	"slices"
	"strings"
)

// IsListing reports SHOW and its like, which return rows but cannot be a subquery.
func (t Text) IsListing() bool { return t.at(0).Is(t.Language.Listings()...) }

// Has reports keywords or symbols that stand in a row anywhere.
func (t Text) Has(sequence ...string) bool {
	for i := range t.code {
		if t.hasAt(i, sequence) {
			return true
		}
	}
	return false
}

// HasClause reports keywords that stand in a row outside all parentheses.
func (t Text) HasClause(sequence ...string) bool {
	return t.find(func(i int) bool { return t.hasAt(i, sequence) }) >= 0
}

func (t Text) hasAt(i int, sequence []string) bool {
	for n, word := range sequence {
		if !t.at(i + n).Is(word) {
			return false
		}
	}
	return true
}

// find is the index of the first token outside all parentheses that matches, or -1.
func (t Text) find(matches func(i int) bool) int {
	for i := 0; i < len(t.code); i += 1 + t.code[i].span {
		if matches(i) {
			return i
		}
	}
	return -1
}

// part is the text of the tokens from start up to end.
func (t Text) part(start, end int) Text { return Text{Language: t.Language, code: t.code[start:end]} }

func (t Text) closing(open int) int { return open + t.code[open].span }

// inside is the text between a parenthesis and the one that closes it.
func (t Text) inside(open int) Text { return t.part(open+1, t.closing(open)) }

// isFrom tells the clause from the operator IS DISTINCT FROM.
func (t Text) isFrom(i int) bool { return t.at(i).Is("from") && !t.at(i-1).Is("distinct") }

// EndsWithOffset reports a query that ends in OFFSET n ROWS.
func (t Text) EndsWithOffset() bool {
	n := len(t.code)
	return t.at(n-3).Is("offset") && t.at(n-1).Is("row", "rows")
}

// WithoutHints drops some of the words that may stand between SELECT and its list.
func (t Text) WithoutHints(hints []string) Text {
	afterSelect := false
	kept := slices.DeleteFunc(slices.Clone(t.Tokens), func(token Token) bool {
		isHint := afterSelect && token.Is(hints...)
		if token.Kind != Space && !isHint {
			afterSelect = token.Is("select") || afterSelect && token.Is("all", "distinct", "distinctrow", "straight_join", "sql_small_result", "sql_big_result")
		}
		return isHint
	})
	without, _ := place(t.Language, kept) // its parentheses are those of t
	return without
}

// Computes reports a select list, at any depth, that holds more than columns and constants, and so can fail.
func (t Text) Computes() bool {
	listing := false
	for i, p := range t.code {
		switch {
		case p.Is("select", "values"):
			listing = true
		case t.isFrom(i):
			listing = false
		case !listing:
		case p.Is("*"):
			if !t.at(i-1).Is("select", "distinct", ".", ",") {
				return true
			}
		case p.Is("case", "div", "mod", "like", "regexp", "rlike", "between"), p.Kind == Symbol && !p.Is(",", "."):
			return true
		}
	}
	return false
}

// CallsUnknown reports a call of anything but the common built-in functions, which have no effects. The caller
// may know of more that its server has built in.
func (t Text) CallsUnknown(alsoHarmless ...string) bool {
	for i, p := range t.code {
		// A name that AS follows after its parentheses is a common table expression.
		if !p.isName() || !t.at(i+1).Is("(") || t.at(i-1).Is("with", "recursive") && t.at(t.closing(i+1)+1).Is("as") {
			continue
		}
		if p.Kind == QuotedName || t.at(i-1).Is(".") || !harmless[strings.ToLower(p.Text)] && !p.Is(alsoHarmless...) {
			return true
		}
	}
	return false
}

// Pattern is the same for texts that differ only in their constants.
func (t Text) Pattern() string {
	var b strings.Builder
	for _, p := range t.code {
		if p.Kind != Literal {
			b.WriteString(p.Text)
		}
		b.WriteByte(' ')
	}
	return b.String()
}

// harmless holds the keywords that a parenthesis may follow, and the common pure functions.
var harmless = wordSet(`
		all and any array as between by case distinct else except exists filter from having in intersect is join like
		not on or over row select some then union using values when where
		abs avg binary cast ceil ceiling char char_length coalesce concat concat_ws conv convert count curdate current_date
		current_timestamp database date date_add date_format date_part date_sub date_trunc datediff datetime day dayofmonth decimal
		dense_rank extract floor greatest group_concat hex hour if ifnull instr json_extract json_unquote json_value julianday lag lead
		least left length ln lower ltrim max md5 min mod month now nullif numeric position power rank regexp_like replace right
		round row_number rtrim sha2 strftime substr substring sum timestampdiff trim unhex unix_timestamp upper utc_timestamp
		varchar year`)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
