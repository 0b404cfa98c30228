package integration

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-rowcount/internal/compare"
	"terraform-provider-rowcount/internal/testdb"
)

func TestPostgresContentsWhateverTheSessionsStyles(t *testing.T) {
	testdb.Each(t, func(t *testing.T, source *testdb.DB) {
		target := source.NewDB(t)
		for db, settings := range map[*testdb.DB][]string{
			source: {"datestyle = 'SQL, MDY'", "timezone = 'Asia/Kolkata'", "intervalstyle = iso_8601"},
			target: {"datestyle = 'SQL, DMY'", "timezone = 'Europe/Berlin'"},
		} {
			db.Exec("create table same (id int primary key, stay tstzrange, days date[], pause interval)",
				"insert into same select i, '[2024-01-02 10:00Z,2024-01-03 10:00Z)', '{2024-01-02}', '1 day 2 hours' from generate_series(1, 30) i",
				"create table swapped (id int primary key, days date[], paid timestamptz)")
			for _, setting := range settings {
				db.Exec("alter database " + db.Name + " set " + setting)
			}
		}
		// In its own style, each side writes these days as 01/02/2024.
		source.Exec("insert into swapped values (1, '{2024-01-02}', '2024-01-01 23:30Z')")
		target.Exec("insert into swapped values (1, '{2024-02-01}', '2024-01-01 23:30Z')")
		c := newComparer(t, source, target)
		for way, tuning := range everyWay {
			assert.Equal(t, noDifferences, differences(c.run(tuning, compare.Table{Name: "same"})), way)
			assert.Equal(t, "0 0 1 map[days:1]", differences(c.run(tuning, compare.Table{Name: "swapped"})), way)
			// The row was paid on the 2nd in both sessions' zones, but on the 1st in UTC.
			onTheSecond := compare.Table{Name: "swapped", Where: "paid::date = '2024-01-02'"}
			assert.Equal(t, "0 0 1 map[days:1]", differences(c.run(tuning, onTheSecond)), way)
		}
	}, testdb.Postgres)
}
