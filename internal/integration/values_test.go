package integration

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-rowcount/internal/check"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/samples"
	"terraform-provider-rowcount/internal/testdb"
)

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
		assertValues(t, c, samples.Values(db))
	})
}

func TestPostgresValuesWhateverTheSessionsStyles(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		for _, setting := range []string{"datestyle = 'SQL, DMY'", "bytea_output = escape", "extra_float_digits = -3"} {
			db.Exec("alter database " + db.Name + " set " + setting)
		}
		c := open(t, db)
		assertValues(t, c, samples.Values(db))
		assertValues(t, c, map[string]engine.Value{"'01/02/2024'::date": engine.PointInTime("2024-02-01"), "date '2024-02-01'::text": text("01/02/2024")})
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
