package integration

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-rowcount/internal/argument"
	"terraform-provider-rowcount/internal/compare"
	"terraform-provider-rowcount/internal/connect"
	"terraform-provider-rowcount/internal/contents"
	"terraform-provider-rowcount/internal/testdb"
	"terraform-provider-rowcount/internal/tolerance"
)

// The ways to compare, scaled down to small tables.
var (
	byFetching = &contents.Tuning{ProbeRows: 1, SlowProbe: time.Hour, SliceRows: 20, MemoryBytes: 16_000}
	byHashing  = &contents.Tuning{ProbeRows: 1, SliceRows: 20, SliceBuckets: 7, TableBuckets: 53, FineBuckets: 61, MemoryBytes: 16_000}
	byDigests  = &contents.Tuning{ProbeRows: 1, SlowProbe: time.Hour, SliceRows: 10, UseDigests: true, SliceBuckets: 7, MemoryBytes: 16_000}
	everyWay   = map[string]*contents.Tuning{"small": nil, "fetching": byFetching, "hashing": byHashing, "digests": byDigests}
)

// everyPair runs a test for each selected server against itself and against each other, in one direction.
func everyPair(t *testing.T, test func(t *testing.T, source, target *testdb.DB)) {
	t.Helper()
	t.Parallel()
	names := testdb.Selected()
	for i, first := range names {
		for j, second := range names[i:] {
			pair := [2]string{first, second}
			if j%2 == 0 {
				pair = [2]string{second, first}
			}
			t.Run(pair[0]+" to "+pair[1], func(t *testing.T) {
				t.Parallel()
				test(t, testdb.Start(t, pair[0]).NewDB(t), testdb.Start(t, pair[1]).NewDB(t))
			})
		}
	}
}

// comparer compares contents over the same two pools.
type comparer struct {
	t              *testing.T
	source, target client
}

func newComparer(t *testing.T, source, target *testdb.DB) comparer {
	t.Helper()
	return comparer{t, open(t, source), open(t, target)}
}

func (c comparer) try(s compare.Spec, table compare.Table) compare.Outcome {
	table.Validation = compare.All
	if table.Where != "" {
		table.Validation = compare.Partial
	}
	s.Depth, s.Tables, s.ShowRows = compare.Contents, []compare.Table{table}, 50
	return s.Run(c.t.Context(), c.source.Database, c.target.Database)
}

func (c comparer) run(tuning *contents.Tuning, table compare.Table) compare.Outcome {
	c.t.Helper()
	o := c.try(compare.Spec{Tuning: tuning}, table)
	require.NoError(c.t, o.Err)
	return o
}

// differences gives "missing extra changed", and the changed columns.
func differences(o compare.Outcome) string {
	d := o.Report[0].Differences
	return fmt.Sprint(d.Missing, d.Extra, d.Changed, " ", d.ChangedColumns)
}

const noDifferences = "0 0 0 map[]"

func canHash(db *testdb.DB) bool {
	return db.Engine != testdb.SQLite && (db.Engine != testdb.Postgres || db.AtLeast(13))
}

func TestEveryFaultIsFoundAndNamedByEveryWay(t *testing.T) {
	everyPair(t, func(t *testing.T, source, target *testdb.DB) {
		r := rand.New(rand.NewPCG(13, uint64(len(t.Name()))))
		rows := sampleRows(r, 70)
		createSample(source, "t", true, rows)
		c := newComparer(t, source, target)
		slow := source.Engine == testdb.Trino || target.Engine == testdb.Trino

		shuffled := slices.Clone(rows)
		r.Shuffle(len(shuffled), func(a, b int) { shuffled[a], shuffled[b] = shuffled[b], shuffled[a] })
		createSample(target, "same", true, shuffled)
		for way, tuning := range everyWay {
			o := c.run(tuning, compare.Table{Name: "t", TargetTable: "same"})
			require.True(t, o.Passed, "%s: %s\n%s", way, o.Summary, o.Evidence)
			assert.Equal(t, []int64{70, 70}, []int64{*o.Report[0].Source, *o.Report[0].Target}, way)
			if way == "hashing" && canHash(source) && canHash(target) {
				assert.Zero(t, o.Report[0].Fetched, "equal rows have equal hashes")
			}
		}

		for round := range map[bool]int{true: 1, false: 4}[slow] {
			// One cell of each column is changed, each in a row of its own. One row is lost, and one is new or doubled.
			broken, name := slices.Clone(rows), fmt.Sprint("broken", round)
			order, columns := r.Perm(len(rows)), map[string]int64{}
			var named []string
			for i, column := range sampleColumns {
				broken[order[i]], columns[column.name] = rows[order[i]].changed(r, i), 1
				named = append(named, fmt.Sprintf(`= "?r?%d"?[^\n]* %s `, rows[order[i]].id, column.name))
			}
			lost, extra, keyed := order[len(order)-1], rows[order[len(order)-2]], round%2 == 0
			if keyed {
				extra.id = -1 << 60
			}
			broken[lost] = extra
			named = append(named, fmt.Sprintf(`%d"? +missing`, rows[lost].id), fmt.Sprintf(`%d"? +extra`, extra.id))
			createSample(target, name, keyed, broken)
			for way, tuning := range everyWay {
				for _, key := range [][]string{{"id"}, {"ref"}, {"id", "ref"}}[:map[bool]int{true: 1, false: 3}[slow]] {
					o := c.run(tuning, compare.Table{Name: "t", TargetTable: name, Key: key})
					require.Equal(t, fmt.Sprint(1, 1, len(columns), " ", columns), differences(o), "%s, key %v\n%s", way, key, o.Evidence)
					for _, pattern := range named {
						require.Regexp(t, pattern, o.Evidence)
					}
				}
				keyless := c.run(tuning, compare.Table{Name: "t", TargetTable: name, Key: []string{}})
				require.Equal(t, "16 16 0 map[]", differences(keyless), way)
			}
		}
	})
}

// twoTables makes t on both sides, from a list of columns and of rows for each.
func twoTables(source, target *testdb.DB, columns, sourceRows, targetRows string) {
	for db, rows := range map[*testdb.DB]string{source: sourceRows, target: targetRows} {
		db.Exec("drop table if exists t", "create table t ("+columns+")", "insert into t values "+rows)
	}
}

func TestRowsThatOtherToolsTakeForEqual(t *testing.T) {
	everyPair(t, func(t *testing.T, source, target *testdb.DB) {
		const columns, filler = "id integer, a varchar(9), b varchar(9)", ", (8, '', ''), (9, '', '')"
		c := newComparer(t, source, target)
		for _, tc := range [][3]string{
			{"(1, 'x|y', 'z')", "(1, 'x', 'y|z')", "0 0 1 map[a:1 b:1]"},
			{"(1, null, 'a')", "(1, 'a', null)", "0 0 1 map[a:1 b:1]"},
			{"(1, '1|a', '')", "(1, '', '1|a')", "0 0 1 map[a:1 b:1]"},
			{"(1, null, '')", "(1, '', '')", "0 0 1 map[a:1]"},
			{"(1, 'a', ''), (54, 'b', '')", "(1, 'b', ''), (54, 'a', '')", "0 0 2 map[a:2]"},
			{"(1, 'a', ''), (1, 'a', '')", "(54, 'a', ''), (54, 'a', '')", "2 2 0 map[]"},
			{"(null, 'a', ''), (null, 'b', '')", "(null, 'a', ''), (null, 'a', '')", "1 1 0 map[]"},
		} {
			twoTables(source, target, columns, tc[0]+filler, tc[1]+filler)
			for _, tuning := range []*contents.Tuning{nil, byHashing} {
				assert.Equal(t, tc[2], differences(c.run(tuning, compare.Table{Name: "t", Key: []string{"id"}})), tc)
			}
		}
	})
}

func TestOdditiesOfOneEngine(t *testing.T) {
	type oddity struct{ column, a, b string }
	oddities := map[testdb.Engine][]oddity{
		testdb.Postgres: {
			{"date", "'0044-03-15 BC'", "'0044-03-15'"}, {"timestamptz", "'infinity'", "'-infinity'"}, {"numeric", "'NaN'", "null"},
			{"float8", "'Infinity'", "'NaN'"}, {"float8", "5e-324", "1e-323"}, {"int[]", "'{1,NULL}'", "'{1}'"}, {"interval", "'1 day'", "'24 hours'"},
			{"varbit", "b'01'", "b'001'"}, {"inet", "'10.0.0.1'", "'10.0.0.1/8'"}, {"money", "1.01", "1.02"}, {"json", "'[1.0]'", "'[1.01]'"},
			{"oid", "1", "2"}, {"bytea", "''", "null"}, {"varbit", "b''", "null"}, {`text collate "C"`, "'a'", "'b'"},
		},
		testdb.MySQL: {
			{"date", "0", "null"}, {"timestamp(3) null", "0", "null"}, {"time", "'-838:00:00'", "'838:00:00'"}, {"int(5) zerofill", "100", "1"},
			{"decimal(5,0)", "100", "1"}, {"bigint unsigned", "18446744073709551615", "18446744073709551614"}, {"bit(64)", "18446744073709551615", "1"},
			{"blob", "''", "null"}, {"enum('a', 'b')", "'a'", "'b'"}, {"year", "2024", "2025"}, {"int invisible", "1", "2"}, {"point", "point(1, 2)", "point(2, 1)"},
			{"varchar(9) character set cp1251", "x'c0'", "x'c1'"}, {"datetime", "'2024-02-29 10:00:00'", "'2024-02-29 10:00:10'"},
		},
		testdb.SQLite: {{"", "1", "'1'"}, {"text", "x'61'", "'a'"}, {"text", "'a' || char(0) || 'b'", "'a' || char(0) || 'c'"}, {"integer", "'x'", "0"}},
		testdb.Trino: {
			{"timestamp(12)", "timestamp '2024-02-29 10:00:00.000000000001'", "timestamp '2024-02-29 10:00:00.000000000002'"},
			{"array(integer)", "array[1, 2]", "array[2, 1]"}, {"double", "nan()", "infinity()"}, {"decimal(5,0)", "100", "1"},
		},
	}
	testdb.Each(t, func(t *testing.T, source *testdb.DB) {
		target := source.NewDB(t)
		c := newComparer(t, source, target)
		for _, db := range []*testdb.DB{source, target} {
			db.SQL.SetMaxOpenConns(1)
			if db.Engine == testdb.MySQL {
				db.Exec("set sql_mode = ''")
			}
		}
		for _, o := range oddities[source.Engine] {
			rows := func(second string) string { return fmt.Sprintf("(1, %s), (2, %s), (3, %s)", o.a, second, o.b) }
			for db, second := range map[*testdb.DB]string{source: o.a, target: o.b} {
				db.Exec("drop table if exists t", "create table t (id integer, v "+o.column+")", "insert into t (id, v) values "+rows(second))
			}
			for way, tuning := range everyWay {
				outcome := c.run(tuning, compare.Table{Name: "t", Key: []string{"id"}})
				assert.Equal(t, "0 0 1 map[v:1]", differences(outcome), "%s %v", way, o)
				if way == "hashing" && canHash(source) && o.column != "array(integer)" {
					assert.EqualValues(t, 2, outcome.Report[0].Fetched, o)
				}
			}
		}
	})
}

func TestBytesThatUnicodeLacksAreNoMatch(t *testing.T) {
	testdb.Each(t, func(t *testing.T, source *testdb.DB) {
		target := source.NewDB(t)
		twoTables(source, target, "id integer, v varchar(9) character set cp1250", "(1, x'81'), (2, '?')", "(1, x'83'), (2, '?')")
		for way, tuning := range everyWay {
			o := newComparer(t, source, target).try(compare.Spec{Tuning: tuning, AllowWarnings: true}, compare.Table{Name: "t", Key: []string{"id"}})
			require.NoError(t, o.Err, way)
			assert.Equal(t, "0 0 1 map[v:1]", differences(o), way)
		}
	}, testdb.MySQL)
}

func TestValuesThatMeanTheSameInOtherTypes(t *testing.T) {
	t.Parallel()
	source, target := testdb.Start(t, "mariadb").NewDB(t), testdb.Start(t, "postgres").NewDB(t)
	source.Exec("create table t (id int primary key, ratio float, token binary(16), doc json, seen datetime, day datetime, code varchar(4), n varchar(9))")
	target.Exec("create table t (id int primary key, ratio float8, token uuid, doc jsonb, seen timestamptz, day date, code char(4), n numeric)")
	for id, ratio := range []string{"0.1", "0.1::real", "0.1"} {
		source.ExecVerbatim(fmt.Sprintf(`insert into t values (%d, 0.1, x'a0eebc999c0b4ef8bb6d6bb9bd380a11', '{"b":1.50,"a":[]}', '2024-02-29 05:00:00', '2024-02-29', 'ab', '1.50')`, id))
		target.ExecVerbatim(fmt.Sprintf(`insert into t values (%d, %s, 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '{"a": [], "b": 1.5}', '2024-02-29 10:00:00Z', '2024-02-29', 'ab', 1.5)`, id, ratio))
	}
	newYork, err := time.LoadLocation("America/New_York")
	require.NoError(t, err)
	c := newComparer(t, source, target)
	for way, tuning := range everyWay {
		assert.Equal(t, "0 0 3 map[seen:3]", differences(c.run(tuning, compare.Table{Name: "t"})), way)
		assert.Equal(t, noDifferences, differences(c.try(compare.Spec{Tuning: tuning, Source: compare.Side{Zone: newYork}}, compare.Table{Name: "t"})), way)
	}

	// Written alike, but five hours apart.
	source.Exec("update t set seen = '2024-02-29 10:00:00'")
	onlySeen := compare.Table{Name: "t", IgnoreColumns: []string{"ratio", "token", "doc", "day", "code", "n"}}
	assert.Equal(t, "0 0 3 map[seen:3]", differences(c.try(compare.Spec{Tuning: byHashing, Source: compare.Side{Zone: newYork}}, onlySeen)))
}

func TestHundredsOfColumnsAndLargeValues(t *testing.T) {
	eachPair(t, func(t *testing.T, source, target *testdb.DB) {
		columns, cells := []string{"id integer"}, ""
		for i := range 300 {
			columns, cells = append(columns, fmt.Sprintf("c%d integer", i)), cells+fmt.Sprint(", ", i)
		}
		rows := func(last string) string { return "(1" + cells + "), (2" + cells + last + "), (3" + cells + ")" }
		twoTables(source, target, strings.Join(columns, ", "), rows(""), rows("0"))
		c := newComparer(t, source, target)
		for way, tuning := range everyWay {
			assert.Equal(t, "0 0 1 map[c299:1]", differences(c.run(tuning, compare.Table{Name: "t", Key: []string{"id"}})), way)
		}

		for db, end := range map[*testdb.DB]string{source: "a", target: "b"} {
			textType, long := map[testdb.Engine]string{testdb.MySQL: "longtext", testdb.Trino: "varchar"}[db.Engine], "rpad('x', 900000, 'x')"
			if db.Engine == testdb.SQLite {
				long = "printf('%.900000c', 'x')"
			}
			db.Exec("create table docs (id integer, body "+cmp.Or(textType, "text")+")",
				fmt.Sprintf("insert into docs values (1, %s), (2, concat(%[1]s, '%s')), (3, %[1]s)", long, end))
		}
		for way, tuning := range everyWay {
			o := c.run(tuning, compare.Table{Name: "docs", Key: []string{"id"}})
			assert.Equal(t, "0 0 1 map[body:1]", differences(o), way)
			assert.Contains(t, o.Evidence, "900001 bytes")
		}
	})
}

func TestAComparisonStopsOnlyOnceTheToleranceIsSpent(t *testing.T) {
	eachPair(t, func(t *testing.T, source, target *testdb.DB) {
		for db, value := range map[*testdb.DB]string{source: "i", target: "case when i % 2 = 0 then i end"} {
			key := map[bool]string{true: " primary key"}[db.Engine != testdb.Trino]
			db.Exec("create table t (id integer"+key+", v integer)", "insert into t select i, "+value+" from ("+db.Series(200)+") s")
		}
		c, table := newComparer(t, source, target), compare.Table{Name: "t", Key: []string{"id"}}
		for _, tuning := range []*contents.Tuning{byFetching, byHashing} {
			s := compare.Spec{Tuning: tuning, MaxRows: 3, Tolerance: tolerance.Tolerance{Percent: new(decimal.NewFromInt(50))}}
			o := c.try(s, table)
			assert.Equal(t, "t t all 200 200 ok; within the tolerance: 100 rows changed (v in 100)", lines(t, o)[2])

			s.Tolerance.Percent = new(decimal.NewFromInt(10))
			o = c.try(s, table)
			assert.Equal(t, "t t all 200 200 MISMATCH: more than 3 rows differ (max_rows), so the comparison stopped", lines(t, o)[2])
			assert.Contains(t, o.Evidence, "it saw changes in v.")
			assert.Nil(t, o.Report[0].Differences)
			assert.Regexp(t, `id = \d+ +v +\d+ +NULL`, o.Evidence)
		}
		table.Where = "id % 2 = 0 or id < 0"
		assert.Equal(t, "t t partial 100 100 ok", lines(t, c.run(byHashing, table))[2])
	})
}

func TestColumnsOfACopy(t *testing.T) {
	eachPair(t, func(t *testing.T, source, target *testdb.DB) {
		source.Exec("create table t (id integer, unitprice integer, composer varchar(9), touched integer)", "insert into t values (1, 2, 'a', 3)")
		target.Exec("create table t (author varchar(9), unit_price integer, id integer, added integer)", "insert into t values ('a', 2, 1, 4)")
		c := newComparer(t, source, target)
		assert.Equal(t, `t t all 1 1 MISMATCH: column unitprice is missing on the target (match_names = "loose" would take unit_price for it); `+
			"column composer is missing on the target; column touched is missing on the target; only on the target: author, unit_price, added",
			lines(t, c.run(nil, compare.Table{Name: "t"}))[2])
		loose, renamed := compare.Spec{LooseNames: true}, map[string]string{"Composer": "AUTHOR"}
		assert.Equal(t, "t t all 1 1 ok; only on the target: added",
			lines(t, c.try(loose, compare.Table{Name: "t", TargetColumns: renamed, IgnoreColumns: []string{"Touched"}}))[2])

		for want, table := range map[string]compare.Table{
			`in key, column "di" does not exist; the nearest names are "id"`:  {Key: []string{"di"}},
			`in ignore_columns, column "tuched" does not exist`:               {IgnoreColumns: []string{"tuched"}},
			"every column is ignored":                                         {IgnoreColumns: []string{"id", "unitprice", "composer", "touched"}},
			`the two columns "id" and "touched" both match the target's "id"`: {TargetColumns: map[string]string{"touched": "id"}},
			`column "id" is both in key and in ignore_columns`:                {Key: []string{"id"}, IgnoreColumns: []string{"id"}},
			`column "writer" does not exist`:                                  {TargetColumns: map[string]string{"writer": "author"}},
		} {
			table.Name = "t"
			require.ErrorContains(t, c.try(loose, table).Err, want)
		}
		assert.Equal(t, argument.Nth("table", 0).With("where"), argument.Of(c.try(loose, compare.Table{Name: "t", Where: "nosuch = 1"}).Err))
	})
}

func TestAColumnThatTheUserCannotSeeIsNoMatch(t *testing.T) {
	testdb.Each(t, func(t *testing.T, source *testdb.DB) {
		target, user := source.NewDB(t), testdb.Unique("narrow")
		twoTables(source, target, "id integer, salary integer", "(1, 1)", "(1, 2)")
		source.NewUser(user, "")
		revoked := map[testdb.Engine]string{testdb.Postgres: "t", testdb.MySQL: source.Name + ".*"}[source.Engine]
		source.Exec("revoke select on "+revoked+" from "+user, "grant select (id) on t to "+user)
		c := comparer{t, openWith(t, source, connect.Settings{URL: source.URLAt(user, source.Direct)}), open(t, target)}
		require.ErrorContains(t, c.try(compare.Spec{}, compare.Table{Name: "t"}).Err, "denied")
	}, testdb.Postgres, testdb.MySQL)
}

func TestACutConnectionIsNoMatch(t *testing.T) {
	testdb.Each(t, func(t *testing.T, source *testdb.DB) {
		target := source.NewDB(t)
		source.Fill("t", 100_000)
		target.Fill("t", 100_000)
		relay := testdb.NewRelay(t, target.Address, 0)
		settings := connect.Settings{URL: target.Via(relay.Address), MaxConnections: 1}
		c := comparer{t, open(t, source), openWith(t, target, settings)}
		fetching := contents.DefaultTuning
		fetching.SlowProbe, fetching.UseDigests = time.Hour, false
		assert.True(t, c.run(&fetching, compare.Table{Name: "t"}).Passed)
		_, peak := relay.Open()
		assert.Equal(t, 1, peak)

		c.target.CloseIdle()
		relay.CutAfter.Store(200_000)
		require.ErrorContains(t, c.try(compare.Spec{Tuning: &fetching}, compare.Table{Name: "t"}).Err, "table t on the target: the connection")
	}, testdb.Postgres, testdb.MySQL)
}
