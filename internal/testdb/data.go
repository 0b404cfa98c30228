package testdb

import (
	"errors"
	"fmt"
	"strings"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/ext/fts5"
	"github.com/ncruces/go-sqlite3/ext/rtree"
	"github.com/stretchr/testify/require"
)

// Series is a query for the numbers from 1 to n in a column i. It streams, however large n is.
func (s *Server) Series(n int64) string {
	switch {
	case s.Engine == Postgres:
		return fmt.Sprintf("select generate_series(1, %d) as i", n)
	case s.Engine == SQLite:
		return fmt.Sprintf("with recursive s(i) as (select 1 union all select i + 1 from s where i < %d) select i from s where i <= %[1]d", n)
	case s.Engine == Trino:
		return fmt.Sprintf("select sequential_number as i from table(sequence(start => 1, stop => %d))", n)
	case s.MariaDB:
		return fmt.Sprintf("select cast(seq as signed) as i from seq_1_to_%d", n)
	}
	sum, tables := "1", []string{}
	for place := int64(1); place < max(n, 2); place *= 10 {
		sum += fmt.Sprintf(" + d%d.d * %[1]d", place)
		tables = append(tables, fmt.Sprintf("json_table('[0,1,2,3,4,5,6,7,8,9]', '$[*]' columns (d int path '$')) d%d", place))
	}
	return fmt.Sprintf("select %s as i from %s where %[1]s <= %[3]d", sum, strings.Join(tables, ", "), n)
}

// Endless is a query that keeps the server at work for hours before it gives a row.
func (s *Server) Endless(marker string) string {
	return fmt.Sprintf("select max(i %% 7) as %s from (%s) s", marker, s.Series(1e13))
}

// Running is how many queries that hold the marker the server is at work on.
func (db *DB) Running(marker string) int64 {
	db.t.Helper()
	like := fmt.Sprintf("like concat('%%%s', '%s%%')", marker[:1], marker[1:]) // so that it does not find itself
	switch db.Engine {
	case Postgres:
		return db.Int("select count(*) from pg_stat_activity where state = 'active' and query " + like)
	case Trino:
		return db.Int("select count(*) from system.runtime.queries where state not in ('FINISHED', 'FAILED') and query " + like)
	default:
		return db.Int("select count(*) from information_schema.processlist where info " + like)
	}
}

// Fill makes a table hold the ids from 1 to n, and nothing else.
func (db *DB) Fill(table string, n int64) {
	db.t.Helper()
	if db.Engine == Trino { // its memory catalog cannot delete
		db.Exec("drop table if exists " + table)
	}
	db.Exec("create table if not exists " + table + " (id bigint)")
	if db.Engine != Trino {
		db.Exec("delete from " + table)
	}
	if n > 0 {
		db.Exec(fmt.Sprintf("insert into %s select i from (%s) s order by i", table, db.Series(n)))
	}
}

// Shop adds four customers and five orders.
func (db *DB) Shop() {
	db.t.Helper()
	db.Exec(
		"create table customers (id integer, name varchar(40), currency varchar(3))",
		"insert into customers values (1, 'Acme', 'INR'), (2, 'Globex', 'USD'), (3, 'Initech', 'INR'), (4, 'Umbrella', null)",
		"create table orders (id integer, customer_id integer, status varchar(10), total decimal(10,2), placed date)",
		fmt.Sprintf("insert into orders values (1, 1, 'paid', 10.50, %s), (2, 1, 'paid', 20, %[1]s), (3, 2, 'open', 0.10, %s), "+
			"(4, 3, 'paid', 5.50, %[2]s), (5, 3, null, 99.99, %[2]s)", db.Date("2024-02-29"), db.Date("2024-03-01")))
}

// Date is a literal.
func (s *Server) Date(day string) string {
	if s.Engine == SQLite {
		return "'" + day + "'"
	}
	return "date '" + day + "'"
}

// NewUser may read the database, with the owner's password. Options are those of CREATE USER.
func (db *DB) NewUser(name, options string) {
	db.t.Helper()
	if db.Engine == Postgres {
		db.Exec(fmt.Sprintf("create user %s password '%s' %s", name, Password, options), "grant select on all tables in schema public to "+name)
		return
	}
	db.Exec(fmt.Sprintf("create user %s identified by '%s' %s", name, Password, options), fmt.Sprintf("grant select on %s.* to %s", db.Name, name))
}

// WithVirtualTables adds to a SQLite file the full-text table notes and the R-Tree places.
func (db *DB) WithVirtualTables() {
	db.t.Helper()
	conn, err := sqlite3.Open(db.Name)
	require.NoError(db.t, err)
	require.NoError(db.t, errors.Join(fts5.Register(conn), rtree.Register(conn), conn.Exec(`
		create virtual table notes using fts5(body); insert into notes values ('late delivery'), ('on time');
		create virtual table places using rtree(id, x0, x1); insert into places values (1, 0, 1)`), conn.Close()))
}

// ExecInClient runs SQL on a SQLite file with the engine's own client, which has modules and leniencies that our
// library lacks.
func (db *DB) ExecInClient(sql string) {
	db.t.Helper()
	client, err := Need("sqlite3")
	require.NoError(db.t, err)
	require.NoError(db.t, complete(Command(client, "-bail", db.Name, sql)))
}
