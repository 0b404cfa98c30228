package integration

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-rowcount/internal/catalog"
	"terraform-provider-rowcount/internal/check"
	"terraform-provider-rowcount/internal/connect"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/testdb"
)

func TestNamesAsPeopleWriteThem(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		for i, name := range []string{"orders", `"Order Items"`, `"user"`, `"größe"`, `"dual"`, `"a.b"`} {
			db.Fill(name, int64(i+2))
		}
		c, schema := open(t, db), db.Schema()
		for name, want := range map[string]int64{
			"orders": 2, "Orders": 2, " orders ": 2, "orders\n": 2, `"orders"`: 2, "`orders`": 2, "[orders]": 2,
			schema + ".orders": 2, strings.ToUpper(schema) + ".ORDERS": 2, `"` + schema + `" . "orders"`: 2,
			"order items": 3, `"Order Items"`: 3, schema + ".Order Items": 3, "user": 4, "größe": 5, "GRÖßE": 5, "dual": 6, "a.b": 7, `"a.b"`: 7,
		} {
			assert.Equal(t, want, c.count(table(name)), name)
		}
		assert.EqualValues(t, 7, c.count(check.Spec{Table: catalog.Name{Schema: schema, Table: "a.b"}}))
		assert.EqualValues(t, 2, c.count(check.Spec{Table: catalog.Name{Schema: " " + strings.ToUpper(schema), Table: "Orders "}}))

		c.refuses(check.Spec{Table: catalog.Name{Schema: schema, Table: schema + ".orders"}}, "does not exist")
		c.refuses(table("nowhere.orders"), `schema "nowhere" does not exist`)
		c.refuses(table("orders; drop table orders"), "does not exist")
		c.refuses(table(`orders" where 1=0 --`), "does not exist")
		err := c.refuses(table("ordres"), `"ordres" does not exist; the nearest names are "orders"`).Err
		assert.True(t, engine.Transient(err))
		assert.EqualValues(t, 2, db.Int("select count(*) from orders"))
	})
}

func TestNamesThatDifferOnlyInCase(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Fill("orders", 1)
		db.Fill(`"Orders"`, 2)
		c := open(t, db)
		assert.EqualValues(t, 1, c.count(table("orders")))
		assert.EqualValues(t, 2, c.count(table("Orders")))
		assert.False(t, engine.Transient(c.refuses(table("ORDERS"), `ambiguous; write one of "Orders", "orders"`).Err))
	}, testdb.Postgres, testdb.MySQL)
}

func TestSQLAsEditorsSaveIt(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Shop()
		c := open(t, db)
		const clean = "select id\nfrom orders -- all of them;\nwhere status = 'paid'"
		for _, sql := range []string{
			clean, "\uFEFF" + clean, strings.ReplaceAll(clean+";\n", "\n", "\r\n"), "\n\n\t" + clean + "\n\n", "-- why\n" + clean,
			"/* it's; here */" + clean + " -- end", clean + "; -- done\n", clean + ";;", clean + "; /* done */\n",
		} {
			assert.EqualValues(t, 3, c.count(fromSQL(sql)), "%q", sql)
			assert.Len(t, c.rows(sql), 3, "%q", sql)
			assert.EqualValues(t, 2, c.count(check.Spec{SQL: sql, Where: "id > 1"}), "%q", sql)
		}
		if o := c.try(fromSQL(strings.ReplaceAll(clean, "\n", "\r"))); o.Err == nil {
			assert.EqualValues(t, 3, *o.RowCount)
		} else {
			assert.ErrorContains(t, o.Err, "carriage return")
		}
		c.refuses(fromSQL("s\x00e\x00l\x00"), "UTF-16")
	})
}

func TestSQLThatConfusesRewriting(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		const tricky = "; -- :x ? % /* ) $1"
		cases := map[string]string{"'" + tricky + "'": tricky, "'it''s :x' /* :y ? ; */": "it's :x"}
		switch db.Engine {
		case testdb.Postgres:
			cases["$q$"+tricky+"'$q$"], cases[`E'\':x'`], cases["'2024-02-29'::date"] = tricky+"'", "':x", "2024-02-29"
			cases["(array[7,8,9])[1:2]"], cases["(array[7,8,9])[n:n]"], cases["(array[7,8,9])[:one]"] = "{7,8}", "{8}", "7"
			cases[`'{"a":1}'::jsonb ? 'a'`], cases["1 /* /* ; */ :x */"], cases[`'\'`] = "true", "1", `\`
		case testdb.MySQL:
			cases[`'\':x'`], cases[`"a;:x"`], cases["@a := 1"], cases["1 # :x ;\n"], cases["3--1"] = "':x", "a;:x", "1", "1", "4"
		case testdb.SQLite:
			cases["(select 1 as [a;:x])"], cases[`'\'`] = "1", `\`
		default:
			cases["array[7,8][:one]"] = "7"
		}
		c := open(t, db)
		for expression, want := range cases {
			s := check.Spec{
				SQL: "select " + expression + " as v from (select 2 as n) t where 1 = :one", Variables: engine.Variables{"one": {engine.Int(1)}},
			}
			assert.EqualValues(t, 1, c.count(s), expression)
			s.ValueColumn = "v"
			assert.Equal(t, want, c.run(s).Value.Text, expression)
		}
	})
}

func TestQueriesOfEveryShape(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Shop()
		const join = "select * from orders o join customers c on c.id = o.customer_id"
		cases := map[string]int64{
			"with paid as (select * from orders where status = 'paid') select * from paid":      3,
			"with paid as (select * from orders where status = 'paid') select id + 1 from paid": 3,
			"select id from orders union select id from customers":                              5,
			"select id * 2 from orders union all select id from customers order by 1 limit 7":   7,
			"select status, count(*) from orders group by status":                               3,
			"select id, id from orders":                               5,
			"select 1, 1, null, ''":                                   1,
			"select " + strings.Repeat("id + ", 30) + "1 from orders": 5,
			join: 5, join + " order by o.id": 5, join + " order by o.id limit 2": 2,
		}
		switch {
		case db.Engine == testdb.SQLite:
			cases["pragma foreign_key_check"], cases["PRAGMA table_info(orders);"], cases["values (1), (2)"] = 0, 5, 2
			cases["select id from orders order by id limit 9 offset 4"] = 1
		case db.Engine == testdb.Postgres:
			cases["show timezone"], cases["table orders"], cases["values (1), (2)"], cases["select from orders"] = 1, 5, 2, 5
			cases["select id from orders order by id offset 4"], cases["(select 1) union (select 2)"] = 1, 2
			cases["select null::int from orders"] = 5
		case db.Engine == testdb.Trino:
			cases["show tables"], cases["values 1, 2"], cases["select id from orders order by id offset 4"] = 2, 2, 1
		case db.MariaDB:
			cases["show tables"], cases["describe orders"], cases["values (1), (2)"] = 2, 5, 2
			cases["select id from orders order by id offset 4 rows"], cases["select id + 1 from orders order by id offset 4 rows"] = 1, 1
		default:
			cases["show tables"], cases["table orders"], cases["values row(1), row(2)"] = 2, 5, 2
		}
		if db.Engine == testdb.MySQL {
			cases["select sql_no_cache id from orders"], cases["SELECT DISTINCT HIGH_PRIORITY SQL_CALC_FOUND_ROWS status FROM orders LIMIT 2"] = 5, 2
		}
		c := open(t, db)
		for sql, want := range cases {
			assert.Equal(t, want, c.count(fromSQL(sql)), sql)
		}
		assert.EqualValues(t, 3, c.count(check.Spec{SQL: join, Where: "status = 'paid'"}))
		c.refuses(check.Spec{SQL: join, IncludeRows: true}, `"id"; give one an alias`)
		c.refuses(check.Spec{SQL: join, Where: "status = 'paid'", IncludeRows: true}, "alias")

		ordered := c.run(check.Spec{SQL: "select id from orders order by id desc", Where: "id <> 3", IncludeRows: true})
		assert.Equal(t, [][]engine.Value{{engine.Int(5)}, {engine.Int(4)}, {engine.Int(2)}, {engine.Int(1)}}, ordered.Rows.Rows)
	})
}

func TestWhere(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Shop()
		c := open(t, db)
		for predicate, want := range map[string]int64{
			"WHERE id = 1;": 1, "where(id = 1)": 1, "id = 1 or customer_id = 3": 3, "id = 1 -- why": 1, "\uFEFF-- why\r\nwhere orders.id < 3\r\n": 2,
		} {
			assert.Equal(t, want, c.count(where("orders", predicate)), predicate)
		}
		for predicate, want := range map[string]string{
			"id = 1 limit 0": "LIMIT", "1 = 0) or (1 = 1": "unbalanced", "1 = 0 union select 5": "UNION", "id = 1; select 1": "more than one",
			"-- nothing": "only a comment", "where": "empty", "status = 'open": "not closed", "nosuch = 1": "nosuch",
			db.Quoted(`"typo" = 'x'`): "typo", "id = ?": ".", "id = :unset": ".",
		} {
			c.refuses(where("orders", predicate), want)
		}
	})
}

func TestVariables(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Shop()
		c := open(t, db)
		variables := engine.Variables{
			"status": {text("paid")}, "attack": {text(`x' or '1'='1' -- \`)}, "ids": {number("1"), number("3"), number("9")}, "half": {number("4.5")},
			"cents": {number("0.1")}, "day": {text("2024-02-29")}, "yes": {engine.Boolean(true)}, "none": {null}, "column": {text("customer_id")},
			"two": {number("2")}, "ten": {number("10")}, "big": {number("9007199254740993")}, "empty": {}, "table": {text("orders")},
			"evil": {text(db.Quoted(`id" = 1 or "id`))},
		}
		day := ":day"
		if db.Engine == testdb.Trino {
			day = "date(:day)"
		}
		for predicate, want := range map[string]int64{
			"status = :status": 3, "status = :attack": 0, "id in (:ids)": 2, "id < :half": 4, "total = :cents": 1, "placed > " + day: 3,
			":yes": 5, ":none is null": 5, `:"column" = 3`: 2, ":two < :ten": 5, ":big > 9007199254740992": 5, "id=:two or id=:two": 1,
			`customer_id in (select customer_id from :"table" group by customer_id having count(*) >= :two)`: 4,
		} {
			s := where("orders", predicate)
			s.Variables = variables
			assert.Equal(t, want, c.count(s), predicate)
		}
		for predicate, want := range map[string]string{
			"id = :missing": `:missing is not among the variables \(attack, big`, "id in (:empty)": "empty list", `:"two" = 1`: "must be a string",
			`:"evil" = 1`: ".", "id = :two and id = ?": ".", "id = :two and id = $1": ".",
		} {
			s := where("orders", predicate)
			s.Variables = variables
			c.refuses(s, want)
		}
	})
}

func TestMySQLSessionModes(t *testing.T) {
	db := testdb.Start(t, "mariadb-plain").NewDB(t) // not in parallel, as it changes the server's defaults
	db.Shop()
	db.Exec("set global sql_mode = 'ANSI_QUOTES,NO_BACKSLASH_ESCAPES', sql_select_limit = 2, autocommit = 0")
	c := openWith(t, db, connect.Settings{MaxConnections: 1})
	s := check.Spec{SQL: `select "id" from orders where status <> '\' and id >= :one`, Variables: engine.Variables{"one": {number("1")}}, IncludeRows: true}
	assert.EqualValues(t, 4, c.count(s))
	db.Exec("set global sql_mode = default, sql_select_limit = default, autocommit = 1", "delete from orders where id = 1", "commit")
	assert.EqualValues(t, 3, c.count(s), "a pooled connection must see new data")
}

func TestPostgresBackslashStrings(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Exec("alter database " + db.Name + " set standard_conforming_strings = off")
		assert.Equal(t, text("';"), open(t, db).rows(`select '\';' as v`)[0][0])
	}, testdb.Postgres)
}

func TestNamesForAUserWithGrantsOnSingleTables(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Fill("orders", 2)
		user := testdb.Unique("narrow")
		db.NewUser(user, "")
		db.Exec("revoke select on "+db.Name+".* from "+user, "grant select on orders to "+user)
		c := openWith(t, db, connect.Settings{URL: db.URLAt(user, db.Address)})
		assert.EqualValues(t, 2, c.count(table("Orders")))
		c.refuses(table("ordres"), `denied.*nearest names are "orders"`)
	}, testdb.MySQL)
}
