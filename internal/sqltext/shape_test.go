package sqltext_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-rowcount/internal/sqltext"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func parsed(t *testing.T, s sqltext.Language, sql string) sqltext.Text {
	t.Helper()
	text, err := sqltext.Scan(s, sql)
	require.NoError(t, err)
	return text
}

func TestLoneAggregate(t *testing.T) {
	for sql, want := range map[string]string{
		"select count(*) from t":                                        "count true",
		"( SELECT COUNT ( distinct a, b )::int n FROM t )":              "count true",
		"with w as (select a from t group by a) select count(1) from w": "count true",
		"select count(*) from (select a from t group by a) g":           "count true",
		"select coalesce(sum(a), 0), max(b) from t":                     "sum false",
		"select a is distinct from b, count(*) from t":                  "count false",
		"select (select count(*) from t)":                               "count true",
		"select not exists (select 1 from t)":                           "exists true",
		"select 1 where exists (select 1 from t)":                       "",
		"select count(*) from t group by a":                             "",
		"select count(*) from t having count(*) > 1":                    "",
		"select count(*) from t union select 1":                         "",
		"select count(*) filter (where a) over () from t":               "",
		"select max(a, b), count from t":                                "",
		"select (select count(*) from u) from t":                        "",
		"select a from t where b > (select avg(b) from t)":              "",
		"with c as (select count(*) n from a) select n from c":          "count true",
		"with recursive c (n) as materialized (select count(*) from a), d as (select * from c) select * from D x order by 1": "count true",
		"select * from (select * from (select min(a), max(a) from t) x) y limit 5":                                           "min false",
		"with a as (select sum(x) from t), b as (select sum(y) from u) select * from a, b":                                   "sum false",
		"with a as (select sum(x) s from t) select 1 from a cross join a b left join a c on a.s = c.s":                       "sum true",
		"select count(*) from a union all (select count(*) from b)":                                                          "count false",
		"select bool_and(a) from t":                                                                          "bool_and true",
		"select string_agg(a, ',' order by a) from t":                                                        "string_agg true",
		"select percentile_cont(0.5) within group (order by a) from t":                                       "percentile_cont true",
		"select own_function(distinct a) from t group by ()":                                                 "own_function true",
		"select (select id from t limit 1) from dual":                                                        "select true",
		"with c as (select count(*) n from a) select n from c where n > 0":                                   "",
		"with c as (select count(*) n from a) select n from c, b":                                            "",
		"with c as (select count(*) n from a) select n from s.c":                                             "",
		"with c as (select count(*) n from a) select 1 from c join c d on c.n > 1":                           "",
		"with c as (select count(*) n from a) select * from (with c as (select 1 from t) select * from c) x": "",
		"select count(*) from a union select count(*) from b":                                                "",
		"select unnest(array_agg(a)) from t":                                                                 "",
		"select generate_series(1, (select max(a) from t))":                                                  "",
		"select 'count(*)' from t":                                                                           "",
	} {
		got := ""
		if lone := parsed(t, postgreSQL, sql).LoneAggregate(); lone.Function != "" {
			got = fmt.Sprint(lone.Function, " ", lone.OnlyColumn)
		}
		assert.Equal(t, want, got, sql)
	}
}

func TestComputes(t *testing.T) {
	for sql, want := range map[string]bool{
		"select *, t.*, a b, 1, 'x' from t where 1 / a > f(b)": false, "select a * b from t": true, "select f(a) from t": true,
		"select a from (select 1 / b as a from t) s": true, "select a div b from t": true, "select a is distinct from 1 / b from t": true,
	} {
		assert.Equal(t, want, parsed(t, mySQL, sql).Computes(), sql)
	}
}

func TestRename(t *testing.T) {
	path := []string{"shop", "sales", "customers"}
	for before, after := range map[string]string{
		`sales.customers.id in (select id from "sales" . /**/ "customers")`: `NEW.id in (select id from NEW)`,
		`SALES.Customers, shop.sales.customers`:                             `NEW, NEW`,
	} {
		assert.Equal(t, after, parsed(t, postgreSQL, before).Rename(path, "NEW"))
	}
	const others = `customers, sales.customers2, presales.customers, other.sales.customers, sales."Customers", 'sales.customers' -- sales.customers`
	assert.Equal(t, others, parsed(t, postgreSQL, others).Rename(path, "NEW"))
	assert.Equal(t, `NEW, "sales"."customers"`, parsed(t, mySQL, "`sales`.`Customers`, \"sales\".\"customers\"").Rename(path[1:], "NEW"))
}

func TestOutline(t *testing.T) {
	const sql = "select 1 -- hunter2\n from t where a in ('hunter2', E'hunter2', $x$hunter2$x$, :b)"
	assert.Equal(t, "select 1 from t where a in ('...', '...', '...', :b)", parsed(t, postgreSQL, sql).Outline())
	assert.Equal(t, []string{"hunter2", "hunter2", "hunter2"}, parsed(t, postgreSQL, sql).Strings())
}

func TestNestingHasALimit(t *testing.T) {
	nested := func(depth int) string {
		return strings.Repeat("select (", depth) + "select count(*) from t" + strings.Repeat(")", depth)
	}
	text, err := sqltext.ParseQuery(postgreSQL, nested(sqltext.MaxDepth-1))
	require.NoError(t, err)
	assert.Equal(t, "count", text.LoneAggregate().Function)
	_, err = sqltext.ParseQuery(postgreSQL, nested(10_000))
	require.ErrorContains(t, err, "nested more than 500 deep")
}

func TestCharactersFromAWordProcessorAreNamed(t *testing.T) {
	for sql, want := range map[string]string{
		"select\u00a01": "space (U+00A0)", "select a\u200b from t": "space (U+200B)", "select 1 where a = ‘x’": "typographic quote ‘",
	} {
		_, err := sqltext.ParseQuery(postgreSQL, sql)
		require.ErrorContains(t, err, want)
	}
	_, err := sqltext.ParseQuery(postgreSQL, "\ufeffselect größe, '\u00a0’', \"a\u00a0b\" -- it’s\u00a0fine")
	require.NoError(t, err)
}
