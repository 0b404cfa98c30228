package integration

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-rowcount/internal/compare"
	"terraform-provider-rowcount/internal/connect"
	"terraform-provider-rowcount/internal/testdb"
)

func TestATableIsNeverComparedWithItself(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Fill("t", 2)
		refuses := func(targetURL string, table compare.Table) {
			s := compare.Spec{Tables: []compare.Table{table}}
			o := s.Run(t.Context(), open(t, db).Database, openWith(t, db, connect.Settings{URL: targetURL}).Database)
			require.ErrorContains(t, o.Err, "would be compared with itself", targetURL)
		}
		whole := compare.Table{Name: "t", Validation: compare.All}
		refuses(db.URL(), whole)
		refuses(db.URL(), compare.Table{Name: "t", Validation: compare.Partial, Where: "id > 0", TargetWhere: "id > 0 "})
		switch db.Engine {
		case testdb.SQLite:
			require.NoError(t, os.Link(db.Name, db.Name+".link"))
			refuses(db.URL()+".link", whole)
			return
		case testdb.Postgres:
			refuses("postgres://owner@/"+db.Name+"?host="+db.Socket+"&port="+testdb.Port(db.Direct), whole)
		case testdb.MySQL:
			refuses(db.Via("localhost")+"?socket="+db.Socket, whole)
			refuses(db.NewDB(t).URL(), compare.Table{Name: db.Name + ".t", Validation: compare.All})
		default:
		}
		refuses(db.Via(testdb.NewRelay(t, db.Address, 0).Address), whole)
	})
}

func TestANamesakeOnAnotherServerIsAnotherDatabase(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		namesake := db.Namesake()
		db.Fill("t", 2)
		namesake.Fill("t", 2)
		assert.Equal(t, "t t all 2 2 ok", lines(t, compared(t, db, namesake, compare.Spec{AllTables: true}))[2])
	}, testdb.Postgres, testdb.MySQL)
}

func TestAReplicaIsAnotherDatabase(t *testing.T) {
	t.Parallel()
	db := testdb.Start(t, "postgres-plain").Private(t).NewDB(t)
	db.Fill("t", 2)
	replica := openWith(t, db, connect.Settings{URL: db.Via(db.Replica(t).Address)})
	outcome := (&compare.Spec{AllTables: true}).Run(t.Context(), open(t, db).Database, replica.Database)
	require.NoError(t, outcome.Err)
	assert.Equal(t, "t t all 2 2 ok", lines(t, outcome)[2])
}

func TestAllTablesNeedsTheRightToReadTheWholeSchema(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		user, target := testdb.Unique("narrow"), db.NewDB(t)
		db.Fill("seen", 1)
		db.Fill("unseen", 1)
		target.Fill("seen", 1)
		db.NewUser(user, "")
		source := func() client { return openWith(t, db, connect.Settings{URL: db.URLAt(user, db.Address)}) }
		all, named := compare.Spec{AllTables: true}, compare.Spec{Tables: []compare.Table{{Name: "seen", Validation: compare.All}}}
		assert.Equal(t, "1 of 2 tables synchronized", all.Run(t.Context(), source().Database, open(t, target).Database).Headline())

		db.Exec("revoke select on "+db.Name+".* from "+user, "grant select on seen to "+user)
		require.ErrorContains(t, all.Run(t.Context(), source().Database, open(t, target).Database).Err, "may not read the whole schema")
		assert.True(t, named.Run(t.Context(), source().Database, open(t, target).Database).Passed)
	}, testdb.MySQL)
}

func TestAllTablesHasEachRowOfTheSchemaOnce(t *testing.T) {
	testdb.Each(t, func(t *testing.T, source *testdb.DB) {
		target := source.NewDB(t)
		for _, db := range []*testdb.DB{source, target} {
			db.Exec("create table own (id int) partition by list (id)", "create table own_1 partition of own for values in (1)", "create table bare ()")
		}
		source.Exec("create schema other", "create table other.t (id int) partition by list (id)", "create table stray partition of other.t for values in (1)")
		assert.Equal(t, []string{"stray stray all 0 - MISMATCH: missing on the target", "bare bare all 0 0 ok", "own own all 0 0 ok"},
			lines(t, compared(t, source, target, compare.Spec{AllTables: true, Depth: compare.Contents}))[2:])
	}, testdb.Postgres)
}
