package bench

import (
	"testing"
	"time"

	"terraform-provider-rowcount/internal/testdb"
)

// createEvents makes a table of ten columns, with an index on its id alone.
func createEvents(db *testdb.DB, name string, rows int64) {
	createTable(db, name, rows,
		"kind integer, amount decimal(10,2), note varchar(20), a integer, b integer, c integer, d varchar(20), e varchar(20), f integer",
		"i % 100, (i % 9973) / 100.0, 'a short note', i % 7, i % 11, i, 'north', 'ok', 0")
}

// createTable makes a table with a primary key id and further columns, whose values are expressions of the id, i.
func createTable(db *testdb.DB, name string, rows int64, columns, values string) {
	key := " primary key"
	if db.Engine == testdb.Trino {
		key = ""
	}
	db.Exec("create table "+name+" (id integer"+key+", "+columns+")",
		"insert into "+name+" select i, "+values+" from ("+db.Series(rows)+") s")
	analyze(db, name)
}

func analyze(db *testdb.DB, name string) {
	switch db.Engine {
	case testdb.Postgres:
		db.Exec("vacuum analyze " + name)
	case testdb.MySQL:
		db.Exec("analyze table " + name)
	case testdb.SQLite, testdb.Trino:
	}
}

// distant is an address at which the server is 20 ms away.
func distant(b *testing.B, db *testdb.DB) string {
	return testdb.NewRelay(b, db.Address, 20*time.Millisecond).Address
}
