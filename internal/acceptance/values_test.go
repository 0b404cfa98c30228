package acceptance

import (
	"encoding/base64"
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-rowcount/internal/clitest"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/samples"
	"terraform-provider-rowcount/internal/testdb"
)

const nullCell = "<null>"

// assertCells compares the column v in the first row of each query, as HCL writes it. The variable :one is 1.
func assertCells(t *testing.T, db *testdb.DB, want map[string]string) {
	t.Helper()
	var queries []string
	for sql := range want {
		queries = append(queries, quote(sql))
	}
	p := clitest.New(t, db).Config(`
		data "rowcount_check" "c" {
			for_each     = toset([%s])
			sql          = each.key
			variables    = { one = 1 }
			include_rows = true
		}
		output "cells" { value = { for sql, c in data.rowcount_check.c : sql => c.rows[0].v == null ? %q : tostring(c.rows[0].v) } }`,
		strings.Join(queries, ", "), nullCell)
	p.Apply().OK()
	var cells map[string]string
	require.NoError(t, json.Unmarshal([]byte(p.Output("cells")), &cells))
	assert.Equal(t, want, cells)
}

func TestValuesReachHCLWithEveryDigit(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		want := map[string]string{}
		for expression, value := range samples.Values(db) {
			text := value.Text
			if value == (engine.Value{}) {
				text = nullCell
			}
			if value.Kind == engine.Bytes {
				text = base64.StdEncoding.EncodeToString([]byte(text))
			}
			want["select "+expression+" as v"] = text
		}
		if db.Engine == testdb.MySQL {
			db.SQL.SetMaxOpenConns(1)
			db.Exec("set sql_mode = ''", "create table zero (v date)", "insert into zero values (0)")
			want["select v from zero"] = "0000-00-00"
		}
		assertCells(t, db, want)
	})
}

func TestLimitsAreExactAndZeroIsANumber(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Shop()
		db.Fill("ten", 10)
		db.Fill("no_rows", 0)
		ten, empty := arguments("table", "ten"), arguments("table", "no_rows")
		tenth := arguments("sql", "select total from orders where id = 3", "value_column", "total")
		zero := arguments("sql", "select 0 as v", "value_column", "v")
		assertResults(t, clitest.New(t, db), "passed", map[string]string{
			ten + `equal_to = "10"`: "true", ten + "equal_to = 10.0": "true", ten + "at_most = 1e6": "true", ten + "at_least = 1e6": "false",
			ten + "at_most = 0": "false", empty + "at_most = 0": "true", empty: "false",
			tenth + "equal_to = 0.1": "true", tenth + "greater_than = 0.1": "false", tenth + "at_least = 0.10000000000000000001": "false",
			zero + "equal_to = 0": "true", zero + "not_equal_to = 0": "false",
			ten + `timeout = "30s"`: "true", ten + `timeout = "5m"`: "true", ten + `timeout = "1h30m"`: "true",
		})
	})
}

func TestZeroRowsMatchAndZeroPercentAllowsNothing(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Fill("t", 1000)
		db.Fill("no_rows", 0)
		db.Fill("copy", 0)
		p := gated(t, db, "max_drop_percent = 0")
		p.Write("comparison.tf", `resource "rowcount_comparison" "c" {
			tolerance_percent = 0
			table {
				name         = "no_rows"
				target_table = "copy"
			}
		}`)
		p.Apply().OK()
		db.Fill("t", 999)
		db.Fill("copy", 1)
		p.Apply("-replace=rowcount_comparison.c").Fails("baseline of 1000").Fails("MISMATCH")
	})
}

func TestHalfAnAnswerIsAnError(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Fill("t", 5000)
		const rows = "include_rows = true\n"
		failsLate := map[testdb.Engine]string{
			testdb.Postgres: "select 1 / (4000 - id) as v from t",
			testdb.Trino:    "select 1 / (4000 - id) as v from t",
			testdb.MySQL:    "select (select 1 union select 2 from dual where t.id = 4000) as v from t",
			testdb.SQLite:   "select abs(case when id = 4000 then -9223372036854775807 - 1 else id end) as v from t",
		}
		p := clitest.New(t, db)
		assertErrors(t, p, map[string]string{rows + arguments("sql", failsLate[db.Engine]): "(?i)by zero|more than 1 row|overflow"})
		if db.Engine == testdb.SQLite {
			return
		}
		relay := testdb.NewRelay(t, db.Address, 0)
		relay.CutAfter.Store(100_000)
		wide := "select id, to_hex(sha512(to_utf8(cast(id as varchar)))) as v from t"
		if db.Engine != testdb.Trino {
			wide = "select id, repeat('x', 100) as v from t"
		}
		assertErrors(t, p.Set("ROWCOUNT_URL", db.Via(relay.Address)), map[string]string{rows + arguments("sql", wide): "(?i)connection|EOF"})
	})
}

func TestKeysAreMatchedAndToldApartByTheirMeaning(t *testing.T) {
	testdb.Each(t, func(t *testing.T, source *testdb.DB) {
		long := strings.Repeat("x", 1100)
		keyType := "text"
		if source.Engine == testdb.Trino {
			keyType = "varchar"
		}
		source.Exec(samples.SameKeys[source.Engine]...)
		source.Exec("create table wordy (k "+keyType+")", "insert into wordy values ('"+long+"a'), ('"+long+"b')")
		target := testdb.Start(t, "postgres").NewDB(t)
		target.Exec(samples.SameKeys[testdb.Postgres]...)
		target.Exec("create table wordy (k text)", "insert into wordy values ('"+long+"a'), ('"+long+"b')")
		p := clitest.New(t, source).Config(`
			provider "rowcount" { databases = { other = { url = %q } } }
			resource "rowcount_comparison" "c" {
				target { database = "other" }
				table {
					name     = "t"
					group_by = ["clock", "flags", "seen", "price"]
				}
				table {
					name     = "wordy"
					group_by = ["k"]
				}
			}`, target.URLWith(target.Password(), target.Address))
		p.Apply().OK()
		target.Exec("update wordy set k = '" + long + "a'")
		p.Apply().Fails("1 of 2 .*wordy.*MISMATCH")
	})
}
