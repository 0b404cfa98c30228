package sqltext_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-rowcount/internal/connect"
	"terraform-provider-rowcount/internal/engine/mysql"
	"terraform-provider-rowcount/internal/engine/postgres"
	"terraform-provider-rowcount/internal/sqltext"
)

var postgreSQL, mySQL = postgres.Driver{}.Languages()[0], mysql.Driver{}.Languages()[0]

var fragments = []string{
	"select", "where", "with", "count", "from", "a", "E", "1", "1.", "e5", " ", "\n", "\r", "\r\n", "(", ")", "[", "]", "'", `"`, "`", `\`, ";", ",", ".",
	"--", "-", "#", "/*", "*/", "/*!", "*", "/", ":", "::", ":x", `:"x"`, "$", "$$", "$q$", "$1", "?", "é", "\uFEFF", "\xff", "filter", "over",
	"as", "union all", "join", "table", "within group",
}

func soup(r *rand.Rand, n int) string {
	var b strings.Builder
	for range r.IntN(n) {
		b.WriteString(fragments[r.IntN(len(fragments))])
	}
	return b.String()
}

func closingOfFirst(tokens []sqltext.Token) int {
	depth := 0
	return slices.IndexFunc(tokens, func(t sqltext.Token) bool {
		switch {
		case t.Is("("):
			depth++
		case t.Is(")"):
			depth--
		}
		return depth == 0
	})
}

// holds is what must be true of any text at all.
func holds(t *testing.T, sql string) {
	t.Helper()
	sqltext.SplitName(sql)
	for _, s := range connect.Languages() {
		if tokens, err := s.Tokenize(sql); err == nil {
			require.Equal(t, sql, sqltext.Text{Tokens: tokens}.String(), "tokens are the text")
		}
		for _, parse := range []func(sqltext.Language, string) (sqltext.Text, error){sqltext.ParseQuery, sqltext.ParseCondition} {
			text, err := parse(s, sql)
			if err != nil {
				continue
			}
			text.LoneAggregate()
			text.Strings()
			text.Computes()
			text.CallsUnknown()
			require.Equal(t, text.String(), text.Rename([]string{"no such", "table\x00"}, "x"))

			// Nothing in a checked text reaches out of the parentheses that it is put in.
			wrapped, err := sqltext.Scan(s, "("+text.String()+") end")
			require.NoError(t, err, "%q", sql)
			require.Equal(t, len(wrapped.Tokens)-3, closingOfFirst(wrapped.Tokens), "%q", sql)
			require.Equal(t, text.Tokens, wrapped.Tokens[1:len(wrapped.Tokens)-3], "%q", sql)
		}
	}
}

func TestAnyText(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 10_000 {
		holds(t, []string{"", "select "}[r.IntN(2)]+soup(r, 10))
	}
}

func FuzzAnyText(f *testing.F) {
	for _, seed := range []string{
		"select count(*) filter (where a) over () from t where a[1:n] = :x -- c", `select E'\'' 'x', $q$;$q$, :"n" /* /* */ */;`,
		"with w(a) as (select `a``b`, [c] from s.t) select max(a, 1) from w # c", "where (a = 1.e5);",
	} {
		f.Add(seed)
	}
	f.Fuzz(holds)
}

func TestWhatIsQuotedOrCommentedIsLeftAlone(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 3000 {
		s, content := connect.Languages()[r.IntN(len(connect.Languages()))], "x"+soup(r, 8)
		escaped := content
		if _, err := s.Tokenize(`'\'`); err != nil { // a backslash escapes the quote
			escaped = strings.ReplaceAll(escaped, `\`, `\\`)
		}
		hidden := []string{
			"'" + strings.ReplaceAll(escaped, "'", "''") + "'", s.Quote(content),
			"-- " + strings.NewReplacer("\n", "", "\r", "").Replace(content) + "\n", "/* " + strings.ReplaceAll(content, "*", "") + " */",
		}[r.IntN(4)]
		text, err := sqltext.ParseQuery(s, "select :a, "+hidden+" , :b;")
		require.NoError(t, err, "%q", hidden)
		var variables []string
		for _, token := range text.Tokens {
			if token.Kind == sqltext.Variable || token.Kind == sqltext.NameVariable {
				variables = append(variables, token.VariableName())
			}
		}
		require.Equal(t, []string{"a", "b"}, variables, "%q", hidden)
		assert.Equal(t, []string{content, "t"}, sqltext.SplitName(s.Quote(content, "t")))
	}
}

func TestAnEscapeStringGoesOnAfterALineBreak(t *testing.T) {
	_, err := sqltext.ParseQuery(postgreSQL, "select E'a' -- c\n'\\';'")
	require.NoError(t, err)
	_, err = sqltext.ParseQuery(postgreSQL, "select E'a'\n'\\'' ); delete from t; --'")
	require.Error(t, err)
}
