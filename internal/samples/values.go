package samples

import (
	"maps"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/testdb"
)

// Values gives expressions whose values are easy to get wrong. The test servers' zone is +05:30.
func Values(db *testdb.DB) map[string]engine.Value {
	values := map[string]engine.Value{
		"9007199254740993": number("9007199254740993"), "0": number("0"), "null": {}, "''": text(""), "'größe 🙂'": text("größe 🙂"),
	}
	maps.Copy(values, valuesByEngine[db.Engine])
	return values
}

const wide = "1234567890123456789012345678.0123456789"

var text, number, at = engine.String, engine.Numeric, engine.PointInTime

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

// SameKeys makes a table t whose one row means the same on every engine, in the columns clock, flags, seen and price.
var SameKeys = map[testdb.Engine][]string{
	testdb.Postgres: {"create table t (clock time(3), flags bit(4), seen timestamptz, price money)",
		"insert into t values ('10:00:00.5', b'0101', '2024-02-29 08:00:00+00', 1234.5)"},
	testdb.MySQL: {"create table t (clock time(3), flags bit(4), seen timestamp null, price decimal(10,2))",
		"insert into t values ('10:00:00.5', b'0101', '2024-02-29 13:30:00', 1234.5)"},
	testdb.SQLite: {"create table t (clock text, flags integer, seen text, price real)",
		"insert into t values ('10:00:00.50', 5, '2024-02-29 10:00:00+02:00', 1234.5)"},
	testdb.Trino: {"create table t (clock time(3), flags integer, seen timestamp(3) with time zone, price decimal(10,2))",
		"insert into t values (time '10:00:00.5', 5, timestamp '2024-02-29 03:00:00 America/New_York', 1234.5)"},
}
