package bench

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terraform-provider-rowcount/internal/clitest"
	"terraform-provider-rowcount/internal/testdb"
)

const million = 1_000_000

// link is the way to the two sides of a comparison.
type link struct {
	name      string
	addresses [2]string
	relays    []*testdb.Relay
}

func loopback(source, target *testdb.DB) link {
	return link{name: "loopback", addresses: [2]string{source.Address, target.Address}}
}

// farLink puts each side 20 ms away, behind 100 Mbit/s of its own.
func farLink(b *testing.B, source, target *testdb.DB) link {
	l := link{name: "20 ms, 100 Mbit"}
	for side, db := range []*testdb.DB{source, target} {
		relay := testdb.NewRelay(b, db.Address, 20*time.Millisecond)
		relay.BitsPerSecond.Store(100 * million)
		l.addresses[side] = relay.Address
		l.relays = append(l.relays, relay)
	}
	return l
}

func (l link) bytes() (n int64) {
	for _, relay := range l.relays {
		n += relay.Bytes.Load()
	}
	return n
}

// comparingContents answers with the number of rows that differ, or "stopped".
func comparingContents(b *testing.B, source, target *testdb.DB, l link, tables string) *clitest.Project {
	return clitest.New(b, source).Set("ROWCOUNT_URL", source.Via(l.addresses[0])).Config(`
		provider "rowcount" { databases = { copy = { url = %q, password = %q } } }
		data "rowcount_comparison" "c" {
			target { database = "copy" }
			compare = "contents"
			%s
		}
		output "answer" {
			value = try(tostring(sum([for t in data.rowcount_comparison.c.report : t.missing + t.extra + t.changed])), "stopped")
		}`, target.Via(l.addresses[1]), target.Password(), tables)
}

// reladiff compares the tables named t, if ROWCOUNT_BENCH_RELADIFF names its program. It answers with the number of
// rows that differ, and is spared printing them.
func reladiff(b *testing.B, source, target *testdb.DB, l link, threads string) contender {
	program := os.Getenv("ROWCOUNT_BENCH_RELADIFF")
	if program == "" {
		return nil
	}
	url := func(db *testdb.DB, address string) string {
		return strings.Replace(db.URLWith(testdb.Password, address), "postgres:", "postgresql:", 1)
	}
	return func() timing {
		cmd := exec.Command(program, url(source, l.addresses[0]), "t", url(target, l.addresses[1]), "t", "-k", "id", "-c", "%", "-j", threads, "--stats", "--json")
		var stderr strings.Builder
		cmd.Stderr = &stderr
		start := time.Now()
		out, err := cmd.Output()
		took := time.Since(start)
		require.NoError(b, err, stderr.String())
		require.NotContains(b, stderr.String(), "ERROR") // it exits with 0 all the same
		var stats struct{ Total int }
		require.NoError(b, json.Unmarshal(out, &stats), string(out))
		return timing{took.Seconds(), fmt.Sprint(stats.Total)}
	}
}

// BenchmarkContents compares each server with PostgreSQL, beside reladiff.
func BenchmarkContents(b *testing.B) {
	results := newTable(b, "link", "plan", "MB moved", "reladiff", "reladiff, 4 threads")
	onEachServer(b, func(b *testing.B, source *testdb.DB) {
		if source.Engine != testdb.Postgres && source.Engine != testdb.MySQL {
			return // see BenchmarkContentsOfOtherTables
		}
		target := testdb.Start(b, "postgres").NewDB(b)
		createPayments(source, "t", million, "id")
		createPayments(target, "t", million, "id")
		for _, c := range []struct{ work, changed, ours, theirs string }{
			{"equal", "false", "0", "0"},
			{"100 scattered rows differ", "id % 10000 = 1234", "100", "100"},
			{"10% differ", "id % 10 = 4", "stopped", "100000"},
		} {
			target.Exec("update t set amount = amount + 1 where "+c.changed, "vacuum analyze t")
			for _, l := range []link{loopback(source, target), farLink(b, source, target)} {
				plan, moved := planning(comparingContents(b, source, target, l, `table { name = "t" }`)), ""
				measured := func() timing {
					before := l.bytes()
					t := plan()
					if l.relays != nil {
						moved = fmt.Sprintf("%.1f", float64(l.bytes()-before)/million)
					}
					return t
				}
				t := medians(b, measured, reladiff(b, source, target, l, "1"), reladiff(b, source, target, l, "4"))
				requireSameAnswer(b, c.ours, t[0])
				requireSameAnswer(b, c.theirs, t[1], t[2])
				results.add(b, c.work, l.name, t[0].String(), moved, t[1].against(t[0]), t[2].against(t[0]))
			}
		}
	})
}

// measureContents adds one run, with the provider's processor time and memory.
func measureContents(b *testing.B, results *table, work, want string, p *clitest.Project) {
	start := time.Now()
	run, used := p.Start("plan").Measure()
	took := timing{seconds: time.Since(start).Seconds()}
	run.OK().Says(`answer = "` + want + `"`)
	results.add(b, work, took.String(), fmt.Sprintf("%.2f", used.Seconds), fmt.Sprint(used.Megabytes))
}

// BenchmarkContentsOfOtherTables compares equal tables of each server with PostgreSQL.
func BenchmarkContentsOfOtherTables(b *testing.B) {
	results := newTable(b, "plan", "provider's processor time", "provider's MB")
	onEachServer(b, func(b *testing.B, source *testdb.DB) {
		target := testdb.Start(b, "postgres").NewDB(b)
		links := []link{loopback(source, target)}
		if source.Engine != testdb.SQLite {
			links = append(links, farLink(b, source, target))
		}
		measure := func(work, tables string) {
			for _, l := range links {
				measureContents(b, results, work+", "+l.name, "0", comparingContents(b, source, target, l, tables))
			}
		}
		for i := range 300 {
			createPayments(source, fmt.Sprint("small", i), 100, "id")
			createPayments(target, fmt.Sprint("small", i), 100, "id")
		}
		measure("300 tables of 100 rows", "all_tables = true")
		for _, c := range [][2]string{{"an integer key", "id"}, {"a UUID key", "token"}, {"no key", ""}} {
			name := "by_" + c[1]
			createPayments(source, name, million, c[1])
			createPayments(target, name, million, c[1])
			measure("1 million rows, "+c[0], fmt.Sprintf("table {\n name = %q\n key = compact([%q])\n}", name, c[1]))
		}
	})
}

// BenchmarkContentsAtScale shows that time is linear and memory bounded. It needs about 5 GB of disk.
func BenchmarkContentsAtScale(b *testing.B) {
	results := newTable(b, "plan", "provider's processor time", "provider's MB")
	b.Run("postgres", func(b *testing.B) {
		source := testdb.Start(b, "postgres").NewDB(b)
		target := source.NewDB(b)
		createPayments(source, "t", 10*million, "id")
		createPayments(target, "t", 10*million, "id")
		for _, rows := range []int{million, 10 * million} {
			for _, key := range [][2]string{{"a key", `["id"]`}, {"no key", "[]"}} {
				for _, c := range [][3]string{{"equal", "{}", "0"}, {"wholly different", `{ email = "note", note = "email" }`, "stopped"}} {
					table := fmt.Sprintf("table {\n name = \"t\"\n where = \"id <= %d\"\n key = %s\n target_columns = %s\n}", rows, key[1], c[1])
					measureContents(b, results, fmt.Sprintf("%d million rows, %s, %s", rows/million, key[0], c[0]), c[2],
						comparingContents(b, source, target, loopback(source, target), table))
				}
			}
		}
	})
}
