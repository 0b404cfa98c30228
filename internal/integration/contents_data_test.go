package integration

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"terraform-provider-rowcount/internal/testdb"
)

// sampleColumn is one type, as each engine has it. Its values all differ, many of them only just.
type sampleColumn struct {
	name                           string
	postgres, mySQL, sqlite, trino string
	values                         []string
}

const nullCell = "NULL"

var sampleColumns = []sampleColumn{
	{"whole", "bigint", "bigint", "integer", "bigint", []string{"0", "1", "-1", "100", "4294967296", "9007199254740992", "9007199254740993"}},
	{"amount", "numeric(14,4)", "decimal(14,4)", "decimal(14,4)", "decimal(14,4)", []string{"0", "1", "100", "12.5", "-12.5", "0.0001", "10.55", "10.6"}},
	{"wide", "float8", "double", "real", "double", []string{"0e0", "1e-15", "9e-15", "1e-5", "0.1e0", "0.30000000000000004e0", "0.3e0", "-1.5e0", "1e300"}},
	{"narrow", "real", "float", "real", "real", []string{"0e0", "1234567e0", "1234568e0", "0.5e0", "-0.25e0"}},
	{"note", "varchar(40)", "varchar(40)", "text", "varchar", []string{"", "a", "A", "a ", "N", "<null>", "x|y", "1:a", "é", "e", "🙂", "?"}},
	{"latin", "text", "varchar(9) character set latin1", "text", "varchar", []string{"", "y|z", "z", "é", "€"}},
	{"code", "char(4)", "char(4)", "text", "char(4)", []string{"", "ab", " ab", "AB", "abcd"}},
	{"day", "date", "date", "date", "date", []string{"1900-01-01", "2024-02-29", "2024-03-01", "9999-12-31"}},
	{"stamp", "timestamp", "datetime(6)", "datetime", "timestamp(6)", []string{"2024-02-29 00:00:00", "2024-02-29 10:00:00", "2024-02-29 15:00:00",
		"2024-02-29 10:00:00.000001", "2024-02-29 10:00:00.5", "2024-02-29 10:00:10"}},
	{"instant", "timestamptz", "timestamp(6) null", "text", "timestamp(6) with time zone", []string{"2024-02-29 00:00:00", "2024-02-29 05:30:00",
		"2024-02-29 05:30:00.000001", "2024-11-03 05:30:00.25"}},
	{"clock", "time(3)", "time(3)", "time", "time(3)", []string{"00:00:00", "10:00:00", "10:00:00.001", "10:00:00.5", "23:59:50"}},
	{"flag", "boolean", "boolean", "boolean", "boolean", []string{"true", "false"}},
	{"data", "bytea", "varbinary(9)", "blob", "varbinary", []string{"", "00", "0000", "00ff", "5c78", "4e"}},
	{"token", "uuid", "char(36)", "text", "uuid", []string{"a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11", "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a12"}},
	{"doc", "jsonb", "json", "json text", "json", []string{"null", "{}", "[]", `["1"]`, "[1]", "[9007199254740992]", "[9007199254740993]"}},
}

func (c sampleColumn) declaration(db *testdb.DB) string {
	types := map[testdb.Engine]string{testdb.Postgres: c.postgres, testdb.MySQL: c.mySQL, testdb.SQLite: c.sqlite, testdb.Trino: c.trino}
	return c.name + " " + types[db.Engine]
}

func (c sampleColumn) literal(db *testdb.DB, value string) string {
	switch {
	case value == nullCell, slices.Contains([]string{"whole", "amount", "wide", "narrow", "flag"}, c.name):
		if db.Engine == testdb.Trino {
			return "cast(" + value + " as " + c.trino + ")"
		}
		return value
	case c.name == "data" && db.Engine == testdb.Postgres:
		return `'\x` + value + "'"
	case c.name == "data":
		return "x'" + value + "'"
	case c.name == "instant" && db.Engine == testdb.MySQL:
		t, _ := time.Parse(time.DateTime, value)
		value = t.Add(330 * time.Minute).Format(time.DateTime + ".000000") // the server's zone
	case c.name == "instant":
		value += "+00:00"
	case c.name == "doc" && db.Engine == testdb.Trino:
		return "json '" + value + "'"
	}
	if db.Engine == testdb.Trino {
		return "cast('" + value + "' as " + c.trino + ")"
	}
	return "'" + value + "'"
}

// sampleRow has an id, and a value of each sample column.
type sampleRow struct {
	id     int64
	values []string
}

func (c sampleColumn) pick(r *rand.Rand) string {
	if i := r.IntN(len(c.values) + 1); i < len(c.values) {
		return c.values[i]
	}
	return nullCell
}

// sampleRows have sparse ids, on both sides of 0.
func sampleRows(r *rand.Rand, n int) []sampleRow {
	rows := make([]sampleRow, n)
	for i := range rows {
		rows[i].id = int64(i-5) * int64(i-5) * int64(i-5) * 1_000_003
		for _, c := range sampleColumns {
			rows[i].values = append(rows[i].values, c.pick(r))
		}
	}
	return rows
}

// changed has another value in one column.
func (row sampleRow) changed(r *rand.Rand, column int) sampleRow {
	other := sampleRow{row.id, slices.Clone(row.values)}
	for other.values[column] == row.values[column] {
		other.values[column] = sampleColumns[column].pick(r)
	}
	return other
}

// createSample makes a table with the columns id, ref, which is the id as text, and all sample columns.
func createSample(db *testdb.DB, name string, primaryKey bool, rows []sampleRow) {
	columns := []string{"id bigint", "ref varchar(30)"}
	if primaryKey && db.Engine != testdb.Trino {
		columns[0] += " primary key"
	}
	for _, c := range sampleColumns {
		columns = append(columns, c.declaration(db))
	}
	tuples := make([]string, len(rows))
	for i, row := range rows {
		cells := []string{fmt.Sprint(row.id), fmt.Sprintf("'r%d'", row.id)}
		for j, c := range sampleColumns {
			cells = append(cells, c.literal(db, row.values[j]))
		}
		tuples[i] = "(" + strings.Join(cells, ", ") + ")"
	}
	db.Exec("create table " + name + " (" + strings.Join(columns, ", ") + ")")
	db.ExecVerbatim("insert into " + name + " values " + strings.Join(tuples, ", "))
}
