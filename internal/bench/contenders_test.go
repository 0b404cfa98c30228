package bench

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terraform-provider-rowcount/internal/clitest"
	"terraform-provider-rowcount/internal/testdb"
)

// answerOutput finds the output that answering declares in a plan.
var answerOutput = regexp.MustCompile(`answer = "([^"]*)"`)

// answering declares an output with the values of a list, which may be nested.
func answering(list string) string {
	return fmt.Sprintf("output \"answer\" { value = join(\",\", flatten(%s)) }\n", list)
}

func timePlan(p *clitest.Project) (timing, clitest.Run) {
	start := time.Now()
	run := p.Run("plan")
	t := timing{seconds: time.Since(start).Seconds()}
	if found := answerOutput.FindStringSubmatch(run.Raw); found != nil {
		t.answer = found[1]
	}
	return t, run
}

// planning plans a project.
func planning(p *clitest.Project) contender {
	return func() timing {
		t, run := timePlan(p)
		run.OK()
		return t
	}
}

// ours plans a configuration of this provider, which reaches the database at an address.
func ours(b *testing.B, db *testdb.DB, address, config string) contender {
	return planning(clitest.New(b, db).Set("ROWCOUNT_URL", db.Via(address)).Config("%s", config))
}

// The peer's settings: its defaults, and its fastest, with which it keeps ten connections open as we do.
const peerDefaults, peerTuned = "", "max_idle_conns = 10"

// peerAttempts allows for the peer's crashes, which are not counted against it.
const peerAttempts = 5

// peer plans a configuration of paultyng/sql, if ROWCOUNT_BENCH_PEER names its binary.
func peer(b *testing.B, db *testdb.DB, address, settings, config string) contender {
	binary := os.Getenv("ROWCOUNT_BENCH_PEER")
	url := map[testdb.Engine]string{
		testdb.Postgres: db.URLWith(testdb.Password, address) + "?sslmode=require",
		testdb.MySQL:    fmt.Sprintf("mysql://owner:%s@tcp(%s)/%s?tls=skip-verify", testdb.Password, address, db.Name),
	}[db.Engine]
	if binary == "" || url == "" {
		return nil
	}
	const source = "terraform.local/local/sql"
	p := clitest.Bare(b).Config("provider \"sql\" {\n url = %q\n %s\n}\n%s", url, settings, config)
	p.Write("versions.tf", fmt.Sprintf("terraform {\n required_providers {\n sql = { source = %q }\n }\n}", source))
	p.Override(source, filepath.Dir(binary))
	return func() timing {
		for attempt := 1; ; attempt++ {
			t, run := timePlan(p)
			if run.Code == 0 {
				return t
			}
			require.Less(b, attempt, peerAttempts, run.Raw)
		}
	}
}

// peerQueries is the peer's configuration for statements that each give one number, in a column n.
func peerQueries(statements []string) string {
	quoted := make([]string, len(statements))
	for i, statement := range statements {
		quoted[i] = fmt.Sprintf("%q", statement)
	}
	return fmt.Sprintf(`
		locals { statements = [%s] }
		data "sql_query" "c" {
			count = length(local.statements)
			query = local.statements[count.index]
		}
		`, strings.Join(quoted, ",\n")) + answering("[for c in data.sql_query.c : c.result[0].n]")
}

// client runs statements one by one in the engine's own client. Its answer is all the cells.
func client(b *testing.B, db *testdb.DB, address string, statements ...string) contender {
	host, port, _ := net.SplitHostPort(address) // SQLite has none
	command := map[testdb.Engine][]string{
		testdb.Postgres: {"psql", "-XAtq", "-F", "\t", "-v", "ON_ERROR_STOP=1", "-h", host, "-p", port, "-U", "owner", db.Name},
		testdb.MySQL:    {"mariadb", "--no-defaults", "-NB", "--ssl", "-h", host, "-P", port, "-u", "owner", db.Name},
		testdb.SQLite:   {"sqlite3", "-readonly", "-tabs", db.Name},
	}[db.Engine]
	if command == nil {
		return nil
	}
	program := clitest.Program(b, command[0])
	return func() timing {
		cmd := testdb.Command(program, command[1:]...)
		cmd.Env = append(cmd.Env, "PGPASSWORD="+testdb.Password, "MYSQL_PWD="+testdb.Password)
		cmd.Stdin = strings.NewReader(strings.Join(statements, ";\n") + ";\n")
		start := time.Now()
		out, err := cmd.CombinedOutput()
		took := time.Since(start)
		require.NoError(b, err, string(out))
		return timing{took.Seconds(), strings.Join(strings.Fields(string(out)), ",")}
	}
}
