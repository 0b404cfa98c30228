package bench

import (
	"cmp"
	"fmt"
	"strings"

	"terraform-provider-rowcount/internal/testdb"
)

// createPayments makes a table of ten mixed columns, with the same rows on every engine. Its primary key is "id",
// "token" or "".
func createPayments(db *testdb.DB, name string, rows int64, key string) {
	type column struct{ name, postgres, mySQL, sqlite, trino string }
	types := []column{
		{"id", "integer", "integer", "integer", "integer"},
		{"account", "bigint", "bigint", "integer", "bigint"},
		{"amount", "numeric(12,2)", "decimal(12,2)", "decimal(12,2)", "decimal(12,2)"},
		{"rate", "float8", "double", "real", "double"},
		{"email", "varchar(40)", "varchar(40)", "text", "varchar"},
		{"note", "varchar(60)", "varchar(60)", "text", "varchar"},
		{"due", "date", "date", "date", "date"},
		{"paid", "timestamp(6)", "datetime(6)", "datetime", "timestamp(6)"},
		{"settled", "boolean", "boolean", "boolean", "boolean"},
		{"token", "uuid", "char(36)", "text", "uuid"},
	}
	columns := make([]string, len(types))
	for i, c := range types {
		columns[i] = c.name + " " + map[testdb.Engine]string{
			testdb.Postgres: c.postgres, testdb.MySQL: c.mySQL, testdb.SQLite: c.sqlite, testdb.Trino: c.trino,
		}[db.Engine]
		if c.name == key && db.Engine != testdb.Trino {
			columns[i] += " primary key"
		}
	}
	const scattered = "i * 2654435761 % 4294967296"
	values := map[testdb.Engine]string{
		testdb.Postgres: "i % 9973 / 100.0, i / 8.0::float8, %s, date '2024-01-01' + i % 365, timestamp '2024-01-01' + i * interval '1.5 s', i % 3 = 0, " +
			"(lpad(to_hex(" + scattered + "), 8, '0') || '-9c0b-4ef8-bb6d-6bb9bd380a11')::uuid",
		testdb.MySQL: "i % 9973 / 100.0, i / 8e0, %s, date '2024-01-01' + interval i % 365 day, timestamp '2024-01-01 00:00:00' + interval i * 1500000 microsecond, " +
			"i % 3 = 0, concat(lpad(lower(hex(" + scattered + ")), 8, '0'), '-9c0b-4ef8-bb6d-6bb9bd380a11')",
		testdb.SQLite: "i % 9973 / 100.0, i / 8.0, %s, date('2024-01-01', (i % 365) || ' days'), datetime(1704067200 + i * 1.5, 'unixepoch', 'subsec'), " +
			"i % 3 = 0, printf('%08x-9c0b-4ef8-bb6d-6bb9bd380a11', " + scattered + ")",
		testdb.Trino: "cast(i % 9973 as decimal(12,2)) / 100, i / 8e0, %s, date_add('day', i % 365, date '2024-01-01'), " +
			"date_add('millisecond', i * 1500, timestamp '2024-01-01 00:00:00.000000'), i % 3 = 0, " +
			"cast(lpad(to_base(" + scattered + ", 16), 8, '0') || '-9c0b-4ef8-bb6d-6bb9bd380a11' as uuid)",
	}[db.Engine]
	number := map[testdb.Engine]string{testdb.Trino: "cast(i as varchar)"}[db.Engine]
	texts := fmt.Sprintf("concat('user', %s, '@shop.example'), case when i %% 10 > 0 then 'paid by card at the till' end", cmp.Or(number, "i"))
	db.Exec("create table "+name+" ("+strings.Join(columns, ", ")+")",
		"insert into "+name+" select i, i * 10000000019 % 99999999977, "+strings.Replace(values, "%s", texts, 1)+" from ("+db.Series(rows)+") s")
	analyze(db, name)
}
