package acceptance

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-rowcount/internal/clitest"
	"terraform-provider-rowcount/internal/testdb"
)

// badInput is a body, with | for its line breaks, the line that the error must point at, and its message.
var badInput = map[string][][3]string{
	"rowcount_assertion": {
		{``, "", "nothing to count"},
		{`table = "t" | sql = "select 1" | equal_to = 1`, "sql", "not both"},
		{`schema = "s" | sql = "select 1" | equal_to = 1`, "schema", "applies to table"},
		{`table = " "`, "table", "table is empty"},
		{`table = "t" | where = "" | equal_to = 0`, "where", "where is empty"},
		{`table = "t" | at_least = 5 | at_most = 2`, "at_least", "never be met: no number of rows is at least 5 and at most 2"},
		{`table = "t" | greater_than = 1 | less_than = 2`, "greater_than", "never be met"},
		{`table = "t" | value_column = "v" | equal_to = 1 | not_equal_to = 1`, "equal_to", "no number is"},
		{`table = "t" | at_least = 1e9999`, "at_least", "too large"},
		{`sql = "select * from bad"`, "sql", "must write a limit"},
		{`table = "t" | where = "bad"`, "where", "must write a limit"},
		{`sql = "select count(*) from t" | at_least = 1`, "sql", `lone count\(...\) returns 1 row`},
		{`sql = "select 1; select 2" | at_least = 1`, "sql", "more than one statement"},
		{`sql = "delete from t" | at_least = 1`, "sql", "starts with DELETE"},
		{`sql = "-- todo" | at_least = 1`, "sql", "only a comment"},
		{`sql = "select (1" | at_least = 1`, "sql", "unbalanced"},
		{`sql = "show tables" | where = "a" | at_least = 1`, "sql", "need a SELECT"},
		{`table = "t" | where = "a = 1 limit 0" | equal_to = 0`, "where", "only a condition"},
		{`table = "t" | where = "a = :b" | variables = { c = 1 } | equal_to = 0`, "where", `:b is not among the variables \(c\)`},
		{`table = "t" | where = "a in (:b)" | variables = { b = [] } | equal_to = 0`, "where", "empty list"},
		{`table = "t" | variables = { b = { c = 1 } }`, "variables", `variable "b" must be`},
		{`table = "t" | variables = "b"`, "variables", "must be an object"},
		{`table = "t" | timeout = 30`, "timeout", `such as "30s"`},
		{`table = "t" | on_unmet = "error"`, "on_unmet", `must be "fail", "warn" or "continue"`},
		{`table = "t" | max_rows = 1.5`, "max_rows", "whole number"},
		{`table = "t" | max_drop_percent = -1`, "max_drop_percent", "negative"},
		{`table = "t" | count_mode = "estimate"`, "count_mode", "cannot stop a deploy"},
		{`table = "t" | count_mode = "bounded" | include_rows = true`, "count_mode", "together with include_rows"},
		{`table = "t" | value_column = "v" | group_by = ["a"]`, "value_column", "together with group_by"},
		{`table = "t" | group_by = ["a", "a"]`, "group_by", "repeated"},
		{`table = "t" | group_by = ["a"] | at_least = 1`, "at_least", "none could fail; list the keys .* expected_groups"},
		{`table = "t" | expected_groups = ["a"]`, "expected_groups", "needs group_by"},
		{`table = "t" | group_by = ["a"] | expected_groups = []`, "expected_groups", "empty list"},
		{`table = "t" | group_by = ["a"] | expected_groups = "x"`, "expected_groups", "must be a list"},
		{`table = "t" | group_by = ["a"] | expected_groups = [1, [2]]`, "expected_groups", "key 2 of expected_groups must be one value"},
		{`table = "t" | group_by = ["a", "b"] | expected_groups = [1]`, "expected_groups", "must be an object { a = ..., b = ... }"},
		{`table = "t" | group_by = ["a"] | expected_groups = [{ a = 1, c = 2 }]`, "expected_groups", "key 1 of expected_groups must be"},
		{`table = "t" | rule { | }`, "rule", "has no rule; set one of not_null"},
		{`table = "t" | rule { | not_null = ["a"] | unique = ["a"] | }`, "unique", "has not_null and unique"},
		{`table = "t" | rule { | one_of = ["a"] | }`, "one_of", "needs column"},
		{`table = "t" | rule { | column = "a" | one_of = [] | }`, "one_of", "empty list"},
		{`table = "t" | rule { | column = "a" | one_of = ["a", null] | }`, "one_of", "holds a null"},
		{`table = "t" | rule { | column = "a" | unique = ["a"] | }`, "column", "names its columns itself"},
		{`table = "t" | rule { | column = "a" | references = "customers" | }`, "references", `such as "customers.id"`},
		{`table = "t" | rule { | column = "a" | max_age = "6" | }`, "max_age", `such as "30s"`},
		{`table = "t" | rule { | has_columns = ["a"] | tolerance = 1 | }`, "has_columns", "takes no tolerance"},
		{`table = "t" | rule { | holds = "a > 0" | }`, "holds", "needs a name"},
		{`table = "t" | rule { | name = "a" | holds = "a > 0; drop table t" | }`, "holds", "more than one statement"},
		{`table = "t" | rule { | not_null = ["a"] | } | rule { | name = "not_null(a)" | unique = ["a"] | }`, "name", "two rules are named"},
		{`table = "t" | include_rows = true | rule { | unique = ["a"] | }`, "include_rows", "together with rule"},
		{`table = "t" | on_unmet = "warn" | rule { | unique = ["a"] | on_unmet = "fail" | }`, "on_unmet", "cannot be stricter"},
		{`table = "t" | when = "destroy"`, "when", "needs a written limit"},
		{`table = "t" | split { | name = "a" | where = "x" | } | split { | name = "a" | }`, "name", `two branches of the split are named "a"`},
		{`table = "t" | split { | name = "a" | } | split { | name = "b" | }`, "name", "must be the last"},
		{`table = "t" | wait { | then = "continue" | }`, "then", "needs max_attempts"},
		{`table = "t" | wait { | consecutive = 3 | max_attempts = 2 | }`, "consecutive", "never be reached"},
	},
	"rowcount_comparison": {
		{``, "", "nothing to compare"},
		{`table { | name = "t" | validate = "PARTIAL" | }`, "validate", "needs a where"},
		{`table { | name = "t" | target_where = "a" | }`, "target_where", "needs a where"},
		{`table { | name = "t" | } | table { | name = "t" | }`, "name", "named twice"},
		{`compare = "contents" | table { | name = "t" | group_by = ["a"] | }`, "group_by", `cannot be used together with compare = "contents"`},
		{`table { | name = "t" | key = ["a"] | }`, "key", `applies only to compare = "contents"`},
		{`table { | name = "t" | target_columns = { a = "" } | }`, "target_columns", `gives no name for "a"`},
		{`all_tables = true | compare = "rows"`, "compare", `must be "counts" or "contents"`},
		{`all_tables = true | source { | time_zone = "Mars/Olympus" | }`, "time_zone", `"Mars/Olympus" is an unknown zone`},
		{`all_tables = true | tolerance = -1`, "tolerance", "negative"},
	},
}

type diagnostic struct {
	Severity, Detail, Address string
	Snippet                   struct{ Code string }
}

func validated(t *testing.T, p *clitest.Project) map[string][]diagnostic {
	t.Helper()
	var result struct{ Diagnostics []diagnostic }
	require.NoError(t, json.Unmarshal([]byte(p.Run("validate", "-json").Raw), &result))
	byAddress := map[string][]diagnostic{}
	for _, d := range result.Diagnostics {
		byAddress[d.Address] = append(byAddress[d.Address], d)
	}
	return byAddress
}

func TestBadInputFailsValidateAtItsAttribute(t *testing.T) {
	t.Parallel()
	var config strings.Builder
	for kind, cases := range badInput {
		for i, c := range cases {
			fmt.Fprintf(&config, "resource %q \"r%d\" {\n%s\n}\n", kind, i, strings.ReplaceAll(c[0], "|", "\n"))
		}
	}
	found := validated(t, clitest.New(t, nil).Config("%s", config.String()))
	for kind, cases := range badInput {
		for i, c := range cases {
			if diagnostics := found[fmt.Sprintf("%s.r%d", kind, i)]; assert.Len(t, diagnostics, 1, c[0]) {
				assert.Equal(t, "error", diagnostics[0].Severity, c[0])
				assert.Regexp(t, `^\s*`+c[1], diagnostics[0].Snippet.Code, c[0])
				assert.Regexp(t, c[2], diagnostics[0].Detail, c[0])
			}
		}
	}
}

func TestValidateAcceptsWhatItCannotKnow(t *testing.T) {
	t.Parallel()
	clitest.New(t, nil).Config(`
		variable "v" { type = any }
		provider "rowcount" {
			url       = var.v.url
			databases = var.v.databases
		}
		resource "rowcount_assertion" "all_unknown" {
			table    = var.v.table
			sql      = var.v.sql
			where    = "a = :b"
			variables = var.v.variables
			equal_to = var.v.limit
		}
		resource "rowcount_assertion" "maybe_a_value" {
			sql          = "select count(*) as n from t"
			value_column = var.v.column
		}
		resource "rowcount_assertion" "dynamic_blocks" {
			sql = "select * from t # MySQL's comment; with a 'quote"
			dynamic "split" {
				for_each = var.v.branches
				content { name = split.key }
			}
			dynamic "wait" {
				for_each = var.v.waits
				content { then = "continue" }
			}
		}`).Run("validate").OK().Omits("always counts")
}

func TestWhatOnlyTheServerKnowsFailsAtItsAttribute(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Shop()
		down, _ := testdb.FreeAddress()
		url := db.Via(down)
		if db.Engine == testdb.SQLite {
			url += ".gone"
		}
		clitest.New(t, db).Config(`
			provider "rowcount" { databases = { down = { url = %q } } }
			data "rowcount_check" "a" {
				table = "ordres"
			}
			data "rowcount_check" "b" {
				sql = "select nosuch from orders"
			}
			data "rowcount_check" "c" {
				table    = "orders"
				database = "down"
			}
			data "rowcount_check" "d" {
				table    = "orders"
				database = "typo"
			}
			data "rowcount_check" "e" {
				sql          = "select id from orders"
				value_column = "id"
			}
			data "rowcount_check" "f" {
				sql = "select count(*) from orders"
			}`, url).Plan().Exits(1).Says(
			`table = "ordres" table "ordres" does not exist; the nearest names are "orders"`,
			`sql = "select nosuch from orders" [^.]*nosuch`,
			`database = "down" cannot connect to .* destroy -refresh=false`,
			`database = "typo" database "typo" is not a key of the provider's databases \(down\)`,
			`value_column = "id" value_column needs at most one row`,
			"Warning: Query always counts 1")
	})
}

func TestResultsInHCL(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Shop()
		p := clitest.New(t, db)
		p.Write("paid.sql", "\uFEFF-- saved on Windows\r\nselect id, total, status, placed, null as blank\r\nfrom orders\r\nwhere id in (:ids) order by id;\r\n")
		p.Config(`
			resource "rowcount_assertion" "rows" {
				sql          = file("paid.sql")
				variables    = { ids = toset([3, 5]), unused = null }
				equal_to     = "2"
				at_most      = 1e6
				include_rows = true
			}
			resource "rowcount_assertion" "exact" {
				sql          = "select total from orders where total = :cents and :big > 9007199254740992"
				variables    = { cents = 0.1, big = 9007199254740993 }
				value_column = "total"
				equal_to     = 0.1
				results_at   = "plan"
			}
			data "rowcount_check" "big" {
				sql          = "select 9007199254740993 as n"
				value_column = "n"
			}
			data "rowcount_check" "none" {
				table        = "orders"
				where        = "id < 0"
				include_rows = true
			}
			data "rowcount_check" "bounded" {
				table      = "orders"
				count_mode = "bounded"
			}
			output "rows" { value = rowcount_assertion.rows.rows }
			output "others" {
				value = [rowcount_assertion.exact.value, data.rowcount_check.big.value, data.rowcount_check.none.rows[*].id,
					data.rowcount_check.none.passed, data.rowcount_check.bounded.row_count, data.rowcount_check.bounded.passed]
			}`).Apply().OK().Omits("not met")
		assert.JSONEq(t, `[{"id":3,"total":0.1,"status":"open","placed":"2024-03-01","blank":null},
			{"id":5,"total":99.99,"status":null,"placed":"2024-03-01","blank":null}]`, p.Output("rows"))
		assert.Equal(t, `[0.1,9007199254740993,[],false,null,true]`, p.Output("others"))
		p.Plan().OK()
	})
}

func TestAColumnHasOneType(t *testing.T) {
	t.Parallel()
	const wide = "1234567890123456789012345678.0123456789"
	postgres := testdb.Start(t, "postgres").NewDB(t)
	p := clitest.New(t, postgres).Config(`
		provider "rowcount" { databases = { lite = { url = "sqlite::memory:" } } }
		resource "rowcount_assertion" "pg" {
			sql = <<-SQL
				select * from (values (1, %s, 1e300::float8, power(7::numeric, 200), U&'e\0301'), ('NaN'::float8, 18446744073709551615, 1e-300, 1, 'x'))
				v(nan, wide, far, long, U&"e\0301")
			SQL
			include_rows = true
			at_least     = 1
		}
		resource "rowcount_assertion" "lite" {
			database     = "lite"
			sql          = "select 1 as mixed union all select 'a'"
			include_rows = true
			at_least     = 1
		}
		output "pg" { value = rowcount_assertion.pg.rows }
		output "lite" { value = rowcount_assertion.lite.rows }`, wide)
	p.Apply().OK()
	assert.Regexp(t, `^\[\{"far":10{300},"long":"1046183829\d{160}\.?0*","nan":"1","wide":`+wide+`,"é":"é"\},\{"far":0\.0{299}1,.*"nan":"NaN","wide":18446744073709551615,`, p.Output("pg"))
	assert.Equal(t, `[{"mixed":"1"},{"mixed":"a"}]`, p.Output("lite"))
	p.Plan().OK()
}

func TestToCSVErrors(t *testing.T) {
	t.Parallel()
	clitest.New(t, nil).Config(`
		output "a" { value = provider::rowcount::to_csv([{ a = 1 }], ["b"]) }
		output "b" { value = provider::rowcount::to_csv(null, ["b"]) }
		output "c" { value = provider::rowcount::to_csv([{ a = [1] }], ["a"]) }`).Plan().Exits(1).Says(`no column "b" \(a\)`, "must not be null", "jsonencode")
}

func TestAMissingTableGetsNoAdviceOnDestroying(t *testing.T) {
	clitest.New(t, inSQLite(t)).Config(`data "rowcount_check" "c" { table = "missing" }`).Plan().Fails("does not exist").Omits("destroy")
}
