package integration

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-rowcount/internal/check"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/testdb"
)

const wide = "1234567890123456789012345678.0123456789"

var at = engine.PointInTime

func of(kind engine.Kind, text string) engine.Value { return engine.Value{Kind: kind, Text: text} }

var valuesByEngine = map[testdb.Engine]map[string]engine.Value{
	testdb.Postgres: {
		wide + "::numeric(38,10)": number(wide), "0.1::float4": number("0.1"), "0.1::float8 + 0.2": number("0.30000000000000004"),
		"'NaN'::numeric": text("NaN"), "'-inf'::float8": text("-Infinity"), "true": engine.Boolean(true), "'ab'::char(4)": text("ab  "),
		"'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11'::uuid": of(engine.UUID, "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"), `'\x00ff'::bytea`: of(engine.Bytes, "\x00\xff"),
		`'{"n": 9007199254740993}'::jsonb`: of(engine.JSON, `{"n": 9007199254740993}`), "array[[1,2],[3,4]]": text("{{1,2},{3,4}}"),
		"date '2024-02-29'": at("2024-02-29"), "timestamp '2024-02-29 10:00:00.000001'": at("2024-02-29T10:00:00.000001"),
		"timestamptz '2024-02-29 10:00:00.5'": at("2024-02-29T04:30:00.5Z"), "'infinity'::timestamptz": text("infinity"),
		"timestamptz '1850-01-01 00:00:00+00'": at("1850-01-01T00:00:00Z"),
	},
	testdb.MySQL: {
		"cast(" + wide + " as decimal(38,10))": number(wide), "18446744073709551615": number("18446744073709551615"),
		"cast(0.1 as float)": number("0.1"), "1e0 / 3": number("0.3333333333333333"), "x'00ff'": of(engine.Bytes, "\x00\xff"), "date '2024-02-29'": at("2024-02-29"),
		"timestamp '2024-02-29 10:00:00.000001'": at("2024-02-29T10:00:00.000001"), "convert(x'e9' using latin1)": text("é"),
		"from_unixtime(0)": at("1970-01-01T05:30:00"), "time '-30:00:00'": of(engine.Time, "-30:00:00"),
	},
	testdb.SQLite: {
		"0.1": number("0.1"), "1e999": text("Infinity"), "x'00ff'": of(engine.Bytes, "\x00\xff"), "cast(x'e9' as text)": of(engine.Bytes, "\xe9"), "x''": of(engine.Bytes, ""),
	},
	testdb.Trino: {
		"decimal '" + wide + "'": number(wide), "real '0.1'": number("0.1"), "nan()": text("NaN"), "true": engine.Boolean(true), "x'00ff'": of(engine.Bytes, "\x00\xff"),
		"date '2024-02-29'": at("2024-02-29"), "timestamp '2024-03-10 02:30:00.000001'": at("2024-03-10T02:30:00.000001"),
		"cast(timestamp '2024-02-29 10:00:00.5' as timestamp with time zone)": at("2024-02-29T04:30:00.5Z"), "time '10:00:00.5'": of(engine.Time, "10:00:00.5"),
		"array[9007199254740993]": text("[9007199254740993]"), "row(1, 'a')": text(`[1,"a"]`), "cast('ab' as char(4))": text("ab  "),
	},
}

func assertValues(t *testing.T, c client, cases map[string]engine.Value) {
	t.Helper()
	for expression, want := range cases {
		assert.Equal(t, want, c.rows("select " + expression + " as v")[0][0], expression)
		// With a parameter, MySQL answers in its binary protocol.
		bound := check.Spec{SQL: "select " + expression + " as v, :p as p", Variables: engine.Variables{"p": {text("x")}}, IncludeRows: true}
		assert.Equal(t, want, c.run(bound).Rows.Rows[0][0], expression)
	}
}

func TestValuesKeepEveryDigit(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		c := open(t, db)
		assertValues(t, c, map[string]engine.Value{
			"9007199254740993": number("9007199254740993"), "0": number("0"), "null": null, "''": text(""), "'größe 🙂'": text("größe 🙂"),
		})
		assertValues(t, c, valuesByEngine[db.Engine])
	})
}

func TestPostgresValuesWhateverTheSessionsStyles(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		for _, setting := range []string{"datestyle = 'SQL, DMY'", "bytea_output = escape", "extra_float_digits = -3"} {
			db.Exec("alter database " + db.Name + " set " + setting)
		}
		c := open(t, db)
		assertValues(t, c, valuesByEngine[testdb.Postgres])
		assertValues(t, c, map[string]engine.Value{"'01/02/2024'::date": at("2024-02-01"), "date '2024-02-01'::text": text("01/02/2024")})
	}, testdb.Postgres)
}

func TestStoredOddities(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		want := []engine.Value{number("20240102"), text("12"), number("1")}
		if db.Engine == testdb.SQLite {
			db.Exec("create table odd (a date, b text, c boolean)", "insert into odd values (20240102, 12, true)")
		} else {
			db.SQL.SetMaxOpenConns(1)
			db.Exec("set sql_mode = ''", "create table odd (a date, b datetime, c bit(9))", "insert into odd values ('2024-00-00', 0, 257)")
			want = []engine.Value{text("2024-00-00"), text("0000-00-00 00:00:00"), number("257")}
		}
		assert.Equal(t, want, open(t, db).rows("select * from odd")[0])
	}, testdb.SQLite, testdb.MySQL)
}

func TestAnEmptyResultKeepsItsColumns(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Shop()
		o := open(t, db).run(check.Spec{SQL: "select id, status, total from orders where id < 0", IncludeRows: true})
		var columns []string
		for _, c := range o.Rows.Header {
			columns = append(columns, c.Name+" "+c.Kind.String())
		}
		assert.Equal(t, []string{"id number", "status text", "total number"}, columns)
		assert.Empty(t, o.Rows.Rows)
	})
}

func TestSQLiteFilesWithVirtualTablesOpen(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.WithVirtualTables()
		c := open(t, db)
		assert.EqualValues(t, 1, c.count(where("notes", "notes match 'late'")))
		assert.EqualValues(t, 1, c.count(table("places")))
	}, testdb.SQLite)
}
