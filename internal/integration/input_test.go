package integration

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-rowcount/internal/catalog"
	"terraform-provider-rowcount/internal/check"
	"terraform-provider-rowcount/internal/connect"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/samples"
	"terraform-provider-rowcount/internal/testdb"
)

func TestNamesAsPeopleWriteThem(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		names := samples.TableNames(db)
		c, schema := open(t, db), db.Schema()
		for name, want := range names {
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
		for _, sql := range samples.SavedSQL {
			assert.EqualValues(t, 3, c.count(fromSQL(sql)), "%q", sql)
			assert.Len(t, c.rows(sql), 3, "%q", sql)
			assert.EqualValues(t, 2, c.count(check.Spec{SQL: sql, Where: "id > 1"}), "%q", sql)
		}
		if o := c.try(fromSQL(strings.ReplaceAll(samples.SavedSQL[0], "\n", "\r"))); o.Err == nil {
			assert.EqualValues(t, 3, *o.RowCount)
		} else {
			assert.ErrorContains(t, o.Err, "carriage return")
		}
		c.refuses(fromSQL("s\x00e\x00l\x00"), "UTF-16")
	})
}

func TestSQLThatConfusesRewriting(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		c := open(t, db)
		for expression, want := range samples.ConfusingExpressions(db) {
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
		c := open(t, db)
		for sql, want := range samples.Queries(db) {
			assert.Equal(t, want, c.count(fromSQL(sql)), sql)
		}
		assert.EqualValues(t, 3, c.count(check.Spec{SQL: samples.Join, Where: "status = 'paid'"}))
		c.refuses(check.Spec{SQL: samples.Join, IncludeRows: true}, `"id"; give one an alias`)
		c.refuses(check.Spec{SQL: samples.Join, Where: "status = 'paid'", IncludeRows: true}, "alias")

		ordered := c.run(check.Spec{SQL: "select id from orders order by id desc", Where: "id <> 3", IncludeRows: true})
		assert.Equal(t, [][]engine.Value{{engine.Int(5)}, {engine.Int(4)}, {engine.Int(2)}, {engine.Int(1)}}, ordered.Rows.Rows)
	})
}

func TestWhere(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Shop()
		c := open(t, db)
		for predicate, want := range samples.Conditions {
			assert.Equal(t, want, c.count(where("orders", predicate)), predicate)
		}
		for predicate, want := range samples.BadConditions(db) {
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
