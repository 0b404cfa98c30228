package mysql

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// grammar writes conditions in which text is only read as text. An N is a place that reads a number, and an M a
// place that hands one on.
var grammar = map[string][]string{
	"C": {
		"id = 1", "note = 'a'", "C and C", "C or not C", "(C) is not true", "N <= id", "id <> N", "T = T", "T is null", "T not like T",
		"N not between 1 and M", "T between T and T", "id in (N, 1)", "T not in (T, 'a')", "(N, T) = (1, T)", "day < now() - interval M day",
		"T in (select T from t where C)", "id >= all (select N from t)", "exists (select 1 from t x where C)",
	},
	"T": {
		"note", "t.note", "(T)", "coalesce(T, T)", "if(C, T, T)", "case when C then T else T end", "case T when T then T end",
		"left(T, M)", "concat(T, M)", "cast(M as char)", "nullif(T, 'a')", "(select max(T) as m from t where C)",
	},
	"M": {
		"id", "2", "(N + 1)", "(1 - N * N)", "abs(N)", "length(T)", "coalesce(M, M)", "case when C then M end", "case N when 1 then M end",
		"cast(N as decimal(9, 2))", "(select sum(distinct N) from t where C)", "(select count(*) from t group by T having C limit 1)",
	},
}

var grammarSymbol = regexp.MustCompile(`[A-Z]`)

// expand leaves some places that read a number as an N. The first two forms of each symbol have no symbols.
func expand(random *rand.Rand, form string, depth int) string {
	return grammarSymbol.ReplaceAllStringFunc(form, func(symbol string) string {
		if symbol == "N" && random.IntN(2) == 0 {
			return symbol
		}
		forms := grammar[strings.ReplaceAll(symbol, "N", "M")]
		if depth == 0 {
			forms = forms[:2]
		}
		return expand(random, forms[random.IntN(len(forms))], depth-1)
	})
}

func TestExactlyTheTextThatIsReadAsANumberIsFound(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 1000 {
		form := expand(random, "select 1 from t where C", 4)
		sound := strings.ReplaceAll(form, "N", "id")
		require.Equal(t, sound, marked(scanned(t, sound)))

		if strings.Contains(form, "N") {
			text := strings.ReplaceAll(expand(random, "T", 2), "N", "id")
			faulty := strings.ReplaceAll(strings.Replace(form, "N", text, 1), "N", "id")
			found := strings.NewReplacer("{", "[", "}", "]").Replace(marked(scanned(t, faulty)))
			require.Contains(t, found, "["+text+"]")
		}
	}
}
