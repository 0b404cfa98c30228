package mysql

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/sqltext"
)

var testTables = map[string]columnTypes{
	"t": {"id": numberType, "note": textType, "day": otherType, "end": numberType},
	"u": {"id": textType},
}

// marked gives the statement with each use in [brackets], or in {braces} if it must be converted.
func marked(text sqltext.Text) string {
	statement := newLanguage("").readTerms(text, []engine.Value{engine.String("x"), engine.Int(1)})
	s := scopeOf(statement)
	columns := map[tableUse]columnTypes{}
	for _, table := range s.tables {
		columns[table] = testTables[table.name]
	}
	for _, use := range newTyper(s, columns).numericUses(statement) {
		marks := map[bool]string{false: "[]", true: "{}"}[use.mustConvert]
		text.Tokens[use.first].Text = marks[:1] + text.Tokens[use.first].Text
		text.Tokens[use.last].Text += marks[1:]
	}
	return text.String()
}

func TestNumericUses(t *testing.T) {
	unmarked := strings.NewReplacer("[", "", "]", "", "{", "", "}", "")
	for _, want := range []string{
		"select * from t where {note}>=1 and {t.`note`}!=-2 && id>1",
		"select * from t where note=? and {note}=? and note is not null and note like 'a%'",
		"select * from t where day=date '2024-01-01' and note>day and note>current_date - interval 1 day",
		"select * from t where note between 'a' and 'b' and {note} not between 1 and 2",
		"select * from t where ({note} or id) and not {note}",
		"select * from t where {coalesce(note, 0)}>1 and coalesce(id, 0)>1 and length(note)>1",
		"select * from t where {case when end>1 then note end}>1 and case when note='' then end end>1",
		"select * from t where {note collate utf8mb4_bin}>1 and {binary note}>1 and {day->>'$.a'}>1 and day->'$.a'>1",
		"select * from t where ({note}, note) in ((1, 'a'), (2, 'b'))",
		"select * from t where {note} not in (select t.id from t) and note in (select note from t)",
		"select * from t where id > all (select {note} from t) and id > {(select max(note) from t)}",
		"select sum(distinct {note}) over (order by {note}+0), cast({note} as decimal(9, 2)), cast(note as signed) from t",
		"select * from t a join u as b on a.id={b.id} left join t c on c.id=a.id",
		"select * from (t a, u b) where a.id={b.id}",
		"select * from (select concat(id) id from t) t where {t.id}>1",
		"select * from ((select 1 a) union all (select note from t)) x where {a}>1",
		"select * from (select note, id from t) x (a, b) where {a}>1 and b>1",
		"with recursive w (a, b) as (select note, id from t) select * from w where {a}>1 and b>1",
		"select count(*) n, max(day) newest from t having n>1 and newest>20240101",
		"select * from (table t) x where {note}>1",
		"select * from json_table('', '$' columns (a text path '$', b int path '$')) j where {a}>1 and b>1",
		"select * from t where [note]>pi() and [note] in ('a', 1) and [note] & 1 and now() > [note] + interval [note] day",
		"select sum(id) over (rows between unbounded preceding and current row) from t",
	} {
		assert.Equal(t, want, marked(scanned(t, unmarked.Replace(want))))
	}
}

func TestUsesInsideUsesAreWrittenInOrder(t *testing.T) {
	text := scanned(t, "f(a)")
	assert.Equal(t, " CONCAT( (CONCAT(f) + 0)(a))", withWarnings(text, []numericUse{{0, 3, false}, {0, 0, true}}))
}

func TestAnyTokensCanBeRead(t *testing.T) {
	words := strings.Fields("select from where with as union case when then end in all not between and over binary cast convert " +
		"using join collate if max sum t note id 1 'a' ? , . * - > = | ( ( ) )")
	random := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		var sql strings.Builder
		for range 1 + random.IntN(12) {
			sql.WriteString(words[random.IntN(len(words))] + " ")
		}
		if text, err := sqltext.Scan(newLanguage(""), sql.String()); err == nil {
			assert.NotPanics(t, func() { marked(text) }, sql.String())
		}
	}
}
