package bench

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terraform-provider-rowcount/internal/clitest"
	"terraform-provider-rowcount/internal/testdb"
)

func onEachServer(b *testing.B, bench func(*testing.B, *testdb.DB)) {
	for _, name := range testdb.Selected() {
		b.Run(name, func(b *testing.B) { bench(b, testdb.Start(b, name).NewDB(b)) })
	}
}

// events has an index on its id alone.
func events(db *testdb.DB, name string, rows int64) {
	key := " primary key"
	if db.Engine == testdb.Trino {
		key = ""
	}
	db.Exec("create table "+name+" (id integer"+key+", kind integer, amount decimal(10,2), note varchar(20), a integer, b integer, "+
		"c integer, d varchar(20), e varchar(20), f integer)",
		"insert into "+name+" select i, i % 100, (i % 9973) / 100.0, 'a short note', i % 7, i % 11, i, 'north', 'ok', 0 from ("+db.Series(rows)+") s")
	switch db.Engine {
	case testdb.Postgres:
		db.Exec("vacuum analyze " + name)
	case testdb.MySQL:
		db.Exec("analyze table " + name)
	default:
	}
}

// work is n checks of one table. The condition holds ${count.index}.
type work struct {
	name         string
	table, where string
	n            int
	roundTrip    time.Duration
}

func counting(kind, arguments, result string, n int) string {
	return fmt.Sprintf("data %q \"c\" {\n count = %d\n %s\n}\noutput \"answer\" { value = join(\",\", [for c in data.%[1]s.c : c.%[4]s]) }\n", kind, n, arguments, result)
}

func (w work) sql() string { return "select count(*) as n from " + w.table + " where " + w.where }

func (w work) ours(b *testing.B, db *testdb.DB, address string) *clitest.Project {
	return clitest.New(b, db).Set("ROWCOUNT_URL", db.Via(address)).
		Config("%s", counting("rowcount_check", fmt.Sprintf("table = %q\n where = %q", w.table, w.where), "row_count", w.n))
}

func (w work) theirs(b *testing.B, db *testdb.DB, address, settings string) side {
	return peer(b, db, address, settings, counting("sql_query", fmt.Sprintf("query = %q", w.sql()), "result[0].n", w.n))
}

func floor(b *testing.B, n int) side {
	return planning(b, clitest.New(b, nil).Set("ROWCOUNT_URL", "sqlite::memory:").Config("%s", counting("rowcount_check", `sql = "select 1"`, "row_count", n)))
}

func (w work) run(b *testing.B, db *testdb.DB) {
	address := db.Address
	if w.roundTrip > 0 {
		address = testdb.NewRelay(b, address, w.roundTrip).Address
	}
	statements := make([]string, w.n)
	for i := range statements {
		statements[i] = strings.ReplaceAll(w.sql(), "${count.index}", fmt.Sprint(i))
	}
	one := work{table: "small", where: "id = 1", n: 1}
	answers := contest{
		ours: planning(b, w.ours(b, db, address)), ourOne: planning(b, one.ours(b, db, address)),
		peer: w.theirs(b, db, address, asItComes), tunedPeer: w.theirs(b, db, address, tuned), peerOne: one.theirs(b, db, address, tuned),
		floor: floor(b, w.n), client: client(b, db, address, statements),
	}.run(b, w.name)
	require.Equal(b, answers[1], answers[0])
}

// contest is one row of the table. Each provider's time for one check is taken off before any ratio.
type contest struct{ ours, client, floor, ourOne, peerOne, peer, tunedPeer side }

func (c contest) run(b *testing.B, name string) (answers []string) {
	seconds, answers := race(c.ours, c.client, c.floor, c.ourOne, c.peerOne, c.peer, c.tunedPeer)
	net := seconds[0] - seconds[3]
	fmt.Printf("| %s | %s | %.2f | %.2f | %.2f | %.2f |", name, strings.Split(b.Name(), "/")[1], seconds[0], seconds[2], seconds[1], net)
	for i := 5; i < len(seconds); i++ {
		if answers[i] == "" {
			fmt.Print(" |")
			continue
		}
		require.Equal(b, answers[0], answers[i])
		fmt.Printf(" %.2f (%.1fx) |", seconds[i]-seconds[4], (seconds[i]-seconds[4])/net)
	}
	fmt.Println()
	return answers
}

func BenchmarkSmallChecks(b *testing.B) {
	onEachServer(b, func(b *testing.B, db *testdb.DB) {
		events(db, "small", 100)
		many := work{"1,000 small checks", "small", "id <= ${count.index}", 1000, 0}
		many.run(b, db)
		if db.Engine != testdb.SQLite {
			work{"300 small checks, 20 ms away", "small", "id <= ${count.index}", 300, 20 * time.Millisecond}.run(b, db)
		}
		seconds, _ := race(planning(b, work{table: "small", where: "id = 1", n: 1}.ours(b, db, db.Address)), floor(b, 1))
		_, used := many.ours(b, db, db.Address).Start("plan").Measure()
		fmt.Printf("one check: %.3f s, %.2f times the floor; the provider on 1,000 checks: %.2f s, %d MB\n",
			seconds[0], seconds[0]/seconds[1], used.Seconds, used.Megabytes)
	})
}

func BenchmarkLargeTable(b *testing.B) {
	onEachServer(b, func(b *testing.B, db *testdb.DB) {
		events(db, "small", 100)
		events(db, "large", 5_000_000)
		work{"20 filtered counts of 5 million rows", "large", "kind = ${count.index}", 20, 0}.run(b, db)
		work{"300 indexed look-ups in them", "large", "id = ${count.index} * 9973", 300, 0}.run(b, db)

		bounded := clitest.New(b, db).Config("%s", counting("rowcount_check", "table = \"large\"\n count_mode = \"bounded\"", "passed", 1))
		seconds, _ := race(planning(b, bounded), planning(b, work{table: "small", where: "id = 1", n: 1}.ours(b, db, db.Address)))
		fmt.Printf("is there a row, bounded: %.3f s, %.2f times one small check\n", seconds[0], seconds[0]/seconds[1])
	})
}

func BenchmarkRows(b *testing.B) {
	onEachServer(b, func(b *testing.B, db *testdb.DB) {
		events(db, "wide", 10_000)
		sides := func(sql string) (ours, theirs side) {
			const result = "%s[length(c.%[1]s) - 1].id"
			return planning(b, clitest.New(b, db).Config("%s", counting("rowcount_check", fmt.Sprintf("sql = %q\n include_rows = true", sql), fmt.Sprintf(result, "rows"), 1))),
				peer(b, db, db.Address, tuned, counting("sql_query", fmt.Sprintf("query = %q", sql), fmt.Sprintf(result, "result"), 1))
		}
		const all = "select * from wide order by id"
		ours, theirs := sides(all)
		ourOne, theirOne := sides(all + " limit 1")
		contest{ours: ours, ourOne: ourOne, tunedPeer: theirs, peerOne: theirOne, floor: floor(b, 1), client: client(b, db, db.Address, []string{all})}.
			run(b, "10,000 rows of 10 columns")
	})
}

func BenchmarkComparison(b *testing.B) {
	onEachServer(b, func(b *testing.B, source *testdb.DB) {
		if source.Engine == testdb.SQLite {
			return // it has no network to be slow on
		}
		target := source.NewDB(b)
		for i := range 300 {
			source.Fill(fmt.Sprint("t", i), 1000)
			target.Fill(fmt.Sprint("t", i), 1000)
		}
		far := func() string { return testdb.NewRelay(b, source.Address, 20*time.Millisecond).Address }
		comparing := func(sourceAddress, targetAddress string) side {
			return planning(b, clitest.New(b, source).Set("ROWCOUNT_URL", source.Via(sourceAddress)).Config(`
				provider "rowcount" { databases = { copy = { url = %q, password = %q } } }
				data "rowcount_comparison" "c" {
					target { database = "copy" }
					all_tables = true
					on_unmet   = "fail"
				}`, target.Via(targetAddress), target.Password()))
		}
		seconds, _ := race(comparing(far(), far()), comparing(far(), target.Address))
		fmt.Printf("300 tables, both sides 20 ms away: %.2f s, %.2f times the time with one side away\n", seconds[0], seconds[0]/seconds[1])
	})
}
