package sqltext

import (
	"slices"
	"strings"
)

// IsListing reports SHOW and its like, which return rows but cannot be a subquery.
func (t Text) IsListing() bool { return t.at(0).Is(t.Language.Listings()...) }

// Has reports keywords or symbols that stand in a row anywhere.
func (t Text) Has(sequence ...string) bool { return t.has(false, sequence) }

// HasClause reports keywords that stand in a row outside all parentheses.
func (t Text) HasClause(sequence ...string) bool { return t.has(true, sequence) }

func (t Text) has(outermost bool, sequence []string) bool {
	for i, p := range t.code {
		n := 0
		for n < len(sequence) && t.at(i+n).Is(sequence[n]) {
			n++
		}
		if n == len(sequence) && (!outermost || p.depth == 0) {
			return true
		}
	}
	return false
}

// EndsWithOffset reports a query that ends in OFFSET n ROWS.
func (t Text) EndsWithOffset() bool {
	n := len(t.code)
	return t.at(n-3).Is("offset") && t.at(n-1).Is("row", "rows")
}

// Aggregate names the function, such as "count", that makes a query return exactly one row whatever the
// data. Alone says that it is the query's only column.
func (t Text) Aggregate() (function string, alone bool) {
	t = t.unwrapped()
	for _, clause := range [][]string{{"group", "by"}, {"having"}, {"union"}, {"intersect"}, {"except"}} {
		if t.HasClause(clause...) {
			return "", false
		}
	}
	start := slices.IndexFunc(t.code, func(p placed) bool { return p.depth == 0 && p.Is("select") })
	if start < 0 {
		return "", false
	}
	alone = true
	for i := start + 1; i < len(t.code) && (t.code[i].depth > 0 || !t.isFrom(i)); i++ {
		switch p := t.code[i]; {
		case p.Is("(") && t.at(i+1).Is("select", "with"):
			end := t.closing(i)
			// With no table of its own, the query is as good as its subquery.
			if function == "" && !t.HasClause("from") && !t.HasClause("where") {
				if function, _ = (Text{Language: t.Language, code: t.code[i : end+1]}).Aggregate(); t.at(i - 1).Is("exists") {
					function = "exists"
				}
			}
			i = end
		case p.depth == 0 && p.Is(","):
			alone = false
		case function == "" && p.Is("count", "sum", "avg", "min", "max") && t.at(i+1).Is("(") && t.aggregates(i+1):
			function = strings.ToLower(p.Text)
		}
	}
	return function, alone
}

// isFrom tells the clause from the operator IS DISTINCT FROM.
func (t Text) isFrom(i int) bool { return t.at(i).Is("from") && !t.at(i-1).Is("distinct") }

// aggregates tells an aggregate from a window function, and from SQLite's max(a, b).
func (t Text) aggregates(open int) bool {
	end := t.closing(open)
	comma := slices.ContainsFunc(t.code[open:end], func(p placed) bool { return p.Is(",") && p.depth == t.code[open].depth+1 })
	if t.at(end+1).Is("filter") && t.at(end+2).Is("(") {
		end = t.closing(end + 2)
	}
	return !t.at(end+1).Is("over") && (!comma || t.at(open-1).Is("count"))
}

func (t Text) closing(open int) int {
	return open + 1 + slices.IndexFunc(t.code[open+1:], func(p placed) bool { return p.depth == t.code[open].depth })
}

// unwrapped drops parentheses around the whole.
func (t Text) unwrapped() Text {
	for t.at(0).Is("(") && t.closing(0) == len(t.code)-1 {
		outside := t.code[0].depth + 1
		t.code = slices.Clone(t.code[1 : len(t.code)-1])
		for i := range t.code {
			t.code[i].depth -= outside
		}
	}
	return t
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

// CallsUnknown reports a call of anything but the common built-in functions, which have no effects.
func (t Text) CallsUnknown() bool {
	for i, p := range t.code {
		// A name that AS follows after its parentheses is a common table expression.
		if !p.isName() || !t.at(i+1).Is("(") || t.at(i-1).Is("with", "recursive") && t.at(t.closing(i+1)+1).Is("as") {
			continue
		}
		if p.Kind == QuotedName || t.at(i-1).Is(".") || !harmless[strings.ToLower(p.Text)] {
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
var harmless = func() map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(`
		all and any array as between by case distinct else except exists filter from having in intersect is join like
		not on or over row select some then union using values when where
		abs avg binary cast ceil ceiling char char_length coalesce concat concat_ws convert count curdate current_date
		current_timestamp database date date_add date_format date_part date_sub date_trunc datediff datetime day decimal
		dense_rank extract floor greatest hour if ifnull instr json_extract json_unquote json_value julianday lag lead
		least left length lower ltrim max md5 min mod month now nullif numeric position rank regexp_like replace right
		round row_number rtrim strftime substr substring sum timestampdiff trim unix_timestamp upper utc_timestamp
		varchar year`) {
		set[word] = true
	}
	return set
}()
