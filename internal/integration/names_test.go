package integration

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-rowcount/internal/catalog"
	"terraform-provider-rowcount/internal/check"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/testdb"
)

func TestALongNameIsNeverCutToAnother(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		name := strings.Repeat("n", 63)
		long := name + "_backup"
		db.Fill(name, 1)
		db.Exec("create table t (" + name + " integer)")
		c := open(t, db)
		assert.EqualValues(t, 1, c.count(table(name)))
		c.refuses(table(long), "does not exist")
		c.refuses(check.Spec{Table: catalog.Name{Table: "t"}, GroupBy: []string{long}}, "does not exist")
		c.refuses(check.Spec{SQL: `select * from :"t"`, Variables: engine.Variables{"t": {text(long)}}}, "(?i)longer than any name|no such table|does not exist")
		if db.Engine == testdb.Postgres {
			db.Exec("create schema "+name, "create table "+name+".t (id integer)")
			c.refuses(table(long+".t"), "does not exist")
		}
	})
}

func TestAColumnWhoseNameLooksLikeARepeat(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Exec(`create table t (a integer, "a:1" integer)`, "insert into t values (1, 2)")
		for _, s := range []check.Spec{table("t"), fromSQL("select * from t"), {SQL: "select * from t", Where: "a = 1"}} {
			s.IncludeRows = true
			assert.Equal(t, "a:1", open(t, db).run(s).Rows.Header[1].Name)
		}
	})
}

func TestGroupingByAnInvisibleColumn(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Exec("create table t (id integer, region varchar(9) invisible)", "insert into t (id, region) values (1, 'eu'), (2, 'eu'), (3, 'us')")
		s := table("t")
		s.GroupBy, s.Limits, s.ShowRows = []string{"region"}, limit("at_least", "2"), 5
		for _, s.IncludeRows = range []bool{false, true} {
			o := open(t, db).run(s)
			assert.Contains(t, o.Summary, `3 rows in 2 groups; expected at least 2 in each, but region = "us" has 1 row`)
			assert.Equal(t, "  id\n  3", o.Evidence)
		}
	}, testdb.MySQL)
}
