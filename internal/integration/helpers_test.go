package integration

import (
	"cmp"
	"slices"
	"testing"
	"time"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/require"

	"terraform-provider-rowcount/internal/catalog"
	"terraform-provider-rowcount/internal/check"
	"terraform-provider-rowcount/internal/connect"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/gate"
	"terraform-provider-rowcount/internal/query"
	"terraform-provider-rowcount/internal/testdb"
)

func TestMain(m *testing.M) { testdb.Main(m) }

// patience is how long a test waits for something that must happen.
const patience, tick = 30 * time.Second, 10 * time.Millisecond

var networked = []testdb.Engine{testdb.Postgres, testdb.MySQL, testdb.Trino}

// client runs checks on one pool.
type client struct {
	*query.Database
	t *testing.T
}

func open(t *testing.T, db *testdb.DB) client { return openWith(t, db, connect.Settings{}) }

func openWith(t *testing.T, db *testdb.DB, s connect.Settings) client {
	t.Helper()
	s.URL, s.Password = cmp.Or(s.URL, db.URL()), cmp.Or(s.Password, db.Password())
	return openExactly(t, s)
}

func openExactly(t *testing.T, s connect.Settings) client {
	t.Helper()
	s.Application = "rowcount-test"
	pool, err := connect.Open(s)
	require.NoError(t, err)
	t.Cleanup(pool.Close)
	return client{query.NewDatabase(pool), t}
}

func (c client) try(s check.Spec) check.Outcome {
	s.Name = cmp.Or(s.Name, "it")
	return s.Run(c.t.Context(), c.Database, nil)
}

func (c client) run(s check.Spec) check.Outcome {
	c.t.Helper()
	o := c.try(s)
	require.NoError(c.t, o.Err, "%+v", s)
	return o
}

func (c client) count(s check.Spec) int64 {
	c.t.Helper()
	return *c.run(s).RowCount
}

func (c client) rows(sql string) [][]engine.Value {
	c.t.Helper()
	return c.run(check.Spec{SQL: sql, IncludeRows: true}).Rows.Rows
}

// refuses also holds that an error is never a count.
func (c client) refuses(s check.Spec, pattern string) gate.Verdict {
	c.t.Helper()
	o := c.try(s)
	require.Error(c.t, o.Err, "%+v", s)
	require.Regexp(c.t, pattern, o.Err.Error(), "%+v", s)
	require.False(c.t, o.Passed)
	require.Nil(c.t, o.RowCount)
	require.Nil(c.t, o.Rows)
	return o.Verdict
}

func table(name string) check.Spec { return check.Spec{Table: catalog.Name{Table: name}} }

func where(name, predicate string) check.Spec {
	return check.Spec{Table: catalog.Name{Table: name}, Where: predicate}
}

func fromSQL(sql string) check.Spec { return check.Spec{SQL: sql} }

func limit(argument, value string) check.Limits {
	i := slices.IndexFunc(check.Operators, func(op check.Operator) bool { return op.Argument == argument })
	return check.Limits{{Operator: check.Operators[i], Value: decimal.RequireFromString(value)}}
}

var text, number, null = engine.String, engine.Numeric, engine.Value{}
