// Package samples holds input as people really write it, with its right result. The integration tests try each
// sample below Terraform on every server, and the acceptance tests try it through the CLI.
package samples

import (
	"strings"

	"terraform-provider-rowcount/internal/testdb"
)

// TableNames makes some tables, orders with 2 rows among them, and gives ways to name them with their counts.
func TableNames(db *testdb.DB) map[string]int64 {
	for i, name := range []string{"orders", `"Order Items"`, `"user"`, `"größe"`, `"dual"`, `"a.b"`} {
		db.Fill(name, int64(i+2))
	}
	schema := db.Schema()
	return map[string]int64{
		"orders": 2, "Orders": 2, " orders ": 2, "orders\n": 2, `"orders"`: 2, "`orders`": 2, "[orders]": 2,
		schema + ".orders": 2, strings.ToUpper(schema) + ".ORDERS": 2, `"` + schema + `" . "orders"`: 2,
		"order items": 3, `"Order Items"`: 3, schema + ".Order Items": 3, "user": 4, "größe": 5, "GRÖßE": 5, "dual": 6, "a.b": 7, `"a.b"`: 7,
	}
}

const clean = "select id\nfrom orders -- all of them;\nwhere status = 'paid'"

// SavedSQL is one query, for the 3 paid orders of the shop, first clean and then as editors save it.
var SavedSQL = []string{
	clean, "\uFEFF" + clean, strings.ReplaceAll(clean+";\n", "\n", "\r\n"), "\n\n\t" + clean + "\n\n", "-- why\n" + clean,
	"/* it's; here */" + clean + " -- end", clean + "; -- done\n", clean + ";;", clean + "; /* done */\n",
}

// ConfusingExpressions gives the value of each as text, where the column n is 2 and the variable :one is 1.
func ConfusingExpressions(db *testdb.DB) map[string]string {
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
	return cases
}

// Join is a query on the shop with two columns named id.
const Join = "select * from orders o join customers c on c.id = o.customer_id"

// Queries gives queries of every shape on the shop, with their counts.
func Queries(db *testdb.DB) map[string]int64 {
	cases := map[string]int64{
		"with paid as (select * from orders where status = 'paid') select * from paid":      3,
		"with paid as (select * from orders where status = 'paid') select id + 1 from paid": 3,
		"select id from orders union select id from customers":                              5,
		"select id * 2 from orders union all select id from customers order by 1 limit 7":   7,
		"select status, count(*) from orders group by status":                               3,
		"select id, id from orders":                               5,
		"select 1, 1, null, ''":                                   1,
		"select " + strings.Repeat("id + ", 30) + "1 from orders": 5,
		Join: 5, Join + " order by o.id": 5, Join + " order by o.id limit 2": 2,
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
	return cases
}

// Conditions are values of where on the shop's orders, with their counts.
var Conditions = map[string]int64{
	"WHERE id = 1;": 1, "where(id = 1)": 1, "id = 1 or customer_id = 3": 3, "id = 1 -- why": 1, "\uFEFF-- why\r\nwhere orders.id < 3\r\n": 2,
}

// BadConditions gives values of where on the shop's orders, with a pattern for the error of each.
func BadConditions(db *testdb.DB) map[string]string {
	return map[string]string{
		"id = 1 limit 0": "LIMIT", "1 = 0) or (1 = 1": "unbalanced", "1 = 0 union select 5": "UNION", "id = 1; select 1": "more than one",
		"-- nothing": "only a comment", "where": "empty", "status = 'open": "not closed", "nosuch = 1": "nosuch",
		db.Quoted(`"typo" = 'x'`): "typo", "id = ?": ".", "id = :unset": ".",
	}
}
