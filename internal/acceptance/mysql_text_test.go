package acceptance

import (
	"testing"

	"terraform-provider-rowcount/internal/clitest"
	"terraform-provider-rowcount/internal/testdb"
)

func TestMySQLTextThatIsReadAsANumberInARoundaboutWayIsAnError(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Exec("create table t (id int, note text, amt varchar(255), clean text, day date)", "insert into t values (1, '1,500', '1,500', '1', '2024-01-01')")
		refusals := map[string]string{
			arguments("sql", "select note as a from t", "where", "a > 1000"):                                 "1,500",
			arguments("table", "t", "where", "amt > 1000"):                                                   "1,500",
			arguments("table", "t", "where", "coalesce(amt, 0) > 1000"):                                      "1,500",
			arguments("table", "t", "where", "cast(note as decimal(9, 2)) > 1000"):                           "1,500",
			arguments("sql", "select sum(note) from t", "value_column", "sum(note)"):                         "1,500",
			arguments("sql", "select note + 0 from t", "where", "`note + 0` > 1000"):                         "1,500",
			arguments("table", "t") + "\n rule {\n name = \"small\"\n holds = \"ifnull(amt, 0) < 1000\"\n }": "1,500",
		}
		for _, sql := range []string{
			"select * from (select a b from (select t.note as a from t) x) y where b > 1000",
			"with m as (select id, max(note) as most from t group by id) select * from m where most > 1000",
			"select id from t group by id having max(note) > 1000",
			"select id from t group by id having 1000 < min(t.amt)",
			"select * from t where coalesce(nullif(note, ''), '0') > 1000",
			"select * from t where note = id",
			"select * from t a join t b on a.id <= b.note",
		} {
			refusals[arguments("sql", sql)] = "1,500"
		}
		p := clitest.New(t, db)
		assertErrors(t, p, refusals)
		assertCounts(t, p, map[string]int64{
			arguments("sql", "select clean as a, length(note) as n from t", "where", "a = 1 and n = 5"):    1,
			arguments("sql", "select id from t group by id having max(day) > 20230101 and max(clean) > 0"): 1,
			arguments("table", "t", "where", "note = amt and clean = id and day = date '2024-01-01'"):      1,
		})
	}, testdb.MySQL)
}
