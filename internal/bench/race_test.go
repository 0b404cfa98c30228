package bench

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terraform-provider-rowcount/internal/clitest"
	"terraform-provider-rowcount/internal/testdb"
)

func TestMain(m *testing.M) { testdb.Main(m) }

// side does the work once, and gives its answer.
type side func() string

// crashed is the answer of a run that is repeated.
const crashed = "crashed"

// race runs the sides in turn, several times, and gives each one's median time and its answer. A nil side
// takes no time.
func race(sides ...side) (seconds []float64, answers []string) {
	runs, _ := strconv.Atoi(cmp.Or(os.Getenv("ROWCOUNT_BENCH_RUNS"), "5"))
	times := make([][]float64, len(sides))
	answers = make([]string, len(sides))
	for range runs {
		for i, s := range sides {
			var start time.Time
			for attempt := 0; attempt == 0 || answers[i] == crashed && attempt < 5; attempt++ {
				if start = time.Now(); s != nil {
					answers[i] = s()
				}
			}
			times[i] = append(times[i], time.Since(start).Seconds())
		}
	}
	for _, t := range times {
		slices.Sort(t)
		seconds = append(seconds, t[len(t)/2])
	}
	return seconds, answers
}

var answer = regexp.MustCompile(`answer = "([^"]*)"`)

func planning(b *testing.B, p *clitest.Project) side {
	return func() string {
		r := p.Run("plan")
		require.Zero(b, r.Code, r.Raw)
		return answer.FindString(r.Text())
	}
}

// The peer's settings: its defaults, and its fastest, with which it keeps ten connections open as we do.
const asItComes, tuned = "", "max_idle_conns = 10"

// peer is paultyng/sql, if ROWCOUNT_BENCH_PEER gives its binary.
func peer(b *testing.B, db *testdb.DB, address, settings, config string) side {
	binary := os.Getenv("ROWCOUNT_BENCH_PEER")
	if binary == "" || db.Engine == testdb.SQLite {
		return nil
	}
	dsn := db.URLWith(testdb.Password, address) + "?sslmode=require"
	if db.Engine == testdb.MySQL {
		dsn = fmt.Sprintf("mysql://owner:%s@tcp(%s)/%s?tls=skip-verify", testdb.Password, address, db.Name)
	}
	const source = "terraform.local/local/sql"
	p := clitest.Bare(b).Config("provider \"sql\" {\n url = %q\n %s\n}\n%s", dsn, settings, config)
	p.Write("versions.tf", fmt.Sprintf("terraform {\n required_providers {\n sql = { source = %q }\n }\n}", source))
	p.Override(source, filepath.Dir(binary))
	return func() string { return cmp.Or(answer.FindString(p.Run("plan").Text()), crashed) }
}

// client runs statements one by one in the engine's own client.
func client(b *testing.B, db *testdb.DB, address string, statements []string) side {
	host, port, _ := net.SplitHostPort(address)
	command := map[testdb.Engine][]string{
		testdb.Postgres: {"psql", "-XAtq", "-v", "ON_ERROR_STOP=1", "-h", host, "-p", port, "-U", "owner", db.Name},
		testdb.MySQL:    {"mariadb", "--no-defaults", "-NB", "--ssl", "-h", host, "-P", port, "-u", "owner", db.Name},
		testdb.SQLite:   {"sqlite3", "-readonly", db.Name},
	}[db.Engine]
	program := clitest.Program(b, command[0])
	return func() string {
		cmd := testdb.Command(program, command[1:]...)
		cmd.Env = append(cmd.Env, "PGPASSWORD="+testdb.Password, "MYSQL_PWD="+testdb.Password)
		cmd.Stdin = strings.NewReader(strings.Join(statements, ";\n") + ";\n")
		out, err := cmd.Output()
		require.NoError(b, err)
		return `answer = "` + strings.Join(strings.Fields(string(out)), ",") + `"`
	}
}
