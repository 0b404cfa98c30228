package integration

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-rowcount/internal/connect"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/testdb"
)

// numericUses are queries that read the text at @ as a number.
var numericUses = []string{
	"select id from t where @ > 1000",
	"select id from t where 1000 < (@)",
	"select id from t where @ * 2 > 1000",
	"select id from t where -@ < -1000",
	"select id from t where @ & 1",
	"select id from t where @",
	"select id from t where id > 0 and not @",
	"select id from t where @ is not true",
	"select id from t where if(@, 1, 0) = 1",
	"select id from t where @ in (1, 2)",
	"select id from t where id in (@, 7)",
	"select id from t where @ not between 1 and 5",
	"select id from t where id between 0 and @",
	"select id from t where (id, id) = (1, @)",
	"select id from t where @ > id * 2",
	"select id from t where @ > abs(id)",
	"select id from t where @ > pi()",
	"select id from t where @ > .5",
	"select id from t where pow(@, 1) > 1000",
	"select id from t where cast(@ as double) > 1000",
	"select id from t where cast(@ as decimal(10, 2)) > 1000",
	"select id from t where convert(trim(@), decimal) > 1000",
	"select id from t where coalesce(@, 0) > 1000",
	"select id from t where coalesce(null, @) > 1000",
	"select id from t where ifnull(replace(@, '$', ''), 0) > 1000",
	"select id from t where greatest(@, '0') > 1000",
	"select id from t where if(id > 0, @, '0') > 1000",
	"select id from t where case when id > 0 then @ else '0' end > 1000",
	"select id from t where case @ when 1 then true end",
	"select id from t where case when @ then true end",
	"select id from t where @ > (select max(id) from n)",
	"select id from t where @ not in (select id from n)",
	"select id from t where (@, id) not in (select id, id from n)",
	"select id from n where (select @ from t where t.id = n.id) > 1000",
	"select id from n where id in (select @ from t)",
	"select id from n where id > all (select @ from t)",
	"select n.id from n join t on n.id = @",
	"select id from t group by id having max(@) > 1000",
	"select @ as a from t group by a having a > 1000",
	"select variance(@) from t",
	"select sum(coalesce(@, 0)) from t",
	"select avg(distinct @) as mean from t group by id",
	"select from_unixtime(@) as at from t",
	"select cast(coalesce(@, 0) as signed) as n from t",
	"select id from t order by @ + 0 limit 1",
	"select @ + 0 from t",
	"select id from t where @ div 2 > 1000",
	"select id from t where @ % 2 = 1",
	"select id from t where cast(id as decimal(9, 2)) < @",
	"select id from t where 1.5 < @",
	"select id from t where @ in (1.5, 2.5)",
	"select id from t where @ between 1.5 and 2.5",
	"select id from t where @ <=> 1",
	"select id from t where nullif(@, 1) is null",
	"select id from t where field(@, 1, 2) > 0",
	"select id from t where current_date + interval @ day > current_date",
	"select id from t where current_date + interval @ second > current_date",
	"select id from t where left('abc', @) = 'a'",
	"select id from t where substring('abc', @) = 'a'",
	"select id from t where round(@, 1) > 1000",
	"select id from t where format(@, 1) = '1.0'",
	"select id from t where bit_count(@) = 1",
	"select id from n where id >= any (select @ from t)",
	"select id from n where exists (select 1 from t where @ = n.id)",
	"select id from t where (select @) > 1000",
	"select 2 * @ twice from t",
	"select id from n where id in ((select max(@) from t where id = 1), 7)",
	"select id from n where (select max(@) from t where id = 1) not between 1 and id",
	"select sum(@) over (rows between unbounded preceding and current row) as running from t",
	"select id from t where @ > 1000 or (id > 1) is unknown",
	"select a from t, json_table(json_array(concat(@)), '$[*]' columns (a text path '$' null on error)) j where a > 1000",
	"select 1000 < @ large from t",
	"select sum(@) over (order by id) as running from t",
	"select * from (select distinct @ a from t limit 100) x where a > 1000",
	"select * from (select '5' a union all select @ from t) x where a > 1000",
	"select * from (select lag(@) over (order by id) a from t) x where a > 1000",
	"select * from (select @ as id from t) n where n.id > 1000",
	"select b.id from (select @ as id from t) a join n b on a.id = b.id",
	"with w (a) as (select @ from t) select * from w where a > 1000",
}

func TestTextThatIsReadAsANumberIsAnError(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		// MySQL 8.0 does not warn about a long VARCHAR if exactly four bytes follow the number.
		db.Exec("create table t (id int, note text, amt varchar(255), doc json, clean text)",
			"insert into t values (1, '1,500', '1,500', json_object('a', '1,500'), '7'), (2, '20', '20', json_object('a', '20'), '2000')",
			"create table n (id int)", "insert into n values (1), (20)")
		c := open(t, db)
		for _, sql := range numericUses {
			for _, text := range []string{"note", "t.`amt`", "json_value(doc, '$.a')"} {
				s := fromSQL(strings.ReplaceAll(sql, "@", text))
				s.IncludeRows = true
				assert.ErrorContains(t, c.try(s).Err, "1,500", s.SQL)
				s.IncludeRows = false
				assert.ErrorContains(t, c.try(s).Err, "1,500", "counting %s", s.SQL)
			}
			s := fromSQL(strings.ReplaceAll(sql, "@", "clean"))
			s.IncludeRows = true
			assert.NoError(t, c.try(s).Err, s.SQL)
		}
	}, testdb.MySQL)
}

func TestATextColumnInWhere(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		amounts(db)
		c := open(t, db)
		for _, condition := range []string{"note > 1000", "t.note = 0", "1000 < `note`", "note + 0 > 1000", "note in (1, 2)", "note between 1 and 5"} {
			c.refuses(where("t", condition), "1,500")
		}
		assert.EqualValues(t, 1, c.count(where("t", "clean > 1000")))
		assert.EqualValues(t, 1, c.count(where("t", "note = '20'")))
	}, testdb.MySQL)
}

func TestTextIsFoundWhereverItsTableIs(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		amounts(db)
		c := open(t, db)
		assert.Contains(t, c.warningsOf("SELECT sum(note) FROM "+db.Name+".t"), "1,500")
		assert.Contains(t, c.warningsOf("SELECT count(*) FROM t WHERE note > %s", number("0.5")), "1,500")
		db.Exec("create table later as select note as id from t", "create view seen as select note as shown from t")
		c.refuses(where("later", "id > 1000"), "1,500")
		c.refuses(fromSQL("select coalesce(note, 0) as note from t where note > 1000"), "1,500")
		c.refuses(where("seen", "shown > 1000"), "1,500")
		c.refuses(fromSQL("select 1 from t a, later b where a.id = b.id"), "1,500")
	}, testdb.MySQL)
}

func TestTextThatIsReadAsTextIsNoError(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		amounts(db)
		c := open(t, db)
		for _, sql := range []string{
			"select id from t where note not in (select * from (select id from t union select amt from t) u)",
			"select id from t where note not in (select concat(id) as id from t)",
			"select id from t where (note, id) not in (select amt, id from t)",
			"select id from t where coalesce(day, current_date) > 20230101",
			"select id from t where cast(day as decimal) > 20230101",
			"select id from t where case when note = '20' then day end > 20230101",
			"select id from t where note is null = 1 or utc_date - 1 > 0",
			"select id from t where length(note) > 1 and note like '1%' or note between '1' and '3'",
		} {
			assert.NoError(t, c.try(fromSQL(sql)).Err, sql)
		}
	}, testdb.MySQL)
}

func TestPipesThatJoinTextAreNoError(t *testing.T) {
	testdb.Each(t, func(t *testing.T, shared *testdb.DB) {
		db := shared.Private(t).NewDB(t)
		amounts(db)
		db.Exec("set global sql_mode = 'PIPES_AS_CONCAT'")
		c := open(t, db)
		assert.EqualValues(t, 1, c.count(where("t", "'1,50' || (id - 1) not in (select note from t)")))
	}, testdb.MySQL)
}

func TestOnlyTextThatIsReadAsANumberCostsASecondRun(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		amounts(db)
		relay := testdb.NewRelay(t, db.Address, 0)
		c := openWith(t, db, connect.Settings{URL: db.Via(relay.Address) + "?sslmode=disable"})
		roundTrips := func(condition string) int64 {
			c.run(where("t", condition))
			before := relay.RoundTrips.Load()
			c.run(where("t", condition))
			return relay.RoundTrips.Load() - before
		}
		once := roundTrips("id > 0")
		assert.Equal(t, once, roundTrips("coalesce(note, '') <> amt and length(note) > 1 and coalesce(id, 0) > 0"))
		assert.Equal(t, db.MariaDB, roundTrips("clean > 0") == once, "MariaDB warns by itself")
	}, testdb.MySQL)
}

func TestASecondRunKeepsLongAggregates(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		amounts(db)
		_, err := open(t, db).ask(engine.Query{LongAggregates: true}, "SELECT length(group_concat(repeat('x', 700000))) FROM t WHERE clean > 0")
		assert.NoError(t, err)
	}, testdb.MySQL)
}
