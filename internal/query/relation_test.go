package query

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/engine/postgres"
)

// plainDialect has only what writing a statement needs.
type plainDialect struct{ engine.Dialect }

func (plainDialect) Quote(parts ...string) string {
	return postgres.Driver{}.Languages()[0].Quote(parts...)
}

func (plainDialect) CountIf(condition engine.SQL) engine.SQL {
	return engine.Format("count_if(%s)", condition)
}

func (plainDialect) Limit(query engine.SQL, n, skipped int64) engine.SQL {
	return engine.WithLimit(query, n, skipped)
}

type prefilteringDialect struct{ plainDialect }

func (prefilteringDialect) PrefersPrefilter() {}

func written(r *Relation, sql engine.SQL) string {
	text, _ := engine.Render(r.dialect, sql)
	return text
}

func TestARelationNeverChanges(t *testing.T) {
	all := &Relation{session: session{dialect: plainDialect{}}, path: []string{"s", "t"}}
	some := all.Where(engine.Raw("(a OR b)"))
	fewer := some.Where(engine.Raw("c")).Subquery(Selection{Extra: []engine.SQL{engine.Raw("1 AS one")}, Limit: 5})
	assert.Equal(t, `SELECT * FROM (SELECT *, 1 AS one FROM "s"."t" WHERE ((a OR b) AND c) LIMIT 5) rowcount_source`, written(fewer, fewer.Statement(Selection{})))
	assert.Equal(t, `SELECT * FROM "s"."t" WHERE (a OR b)`, written(some, some.Statement(Selection{})))
	assert.Equal(t, `SELECT * FROM "s"."t"`, written(all, all.Statement(Selection{})))
}

func TestAPrefilterLeavesOtherAggregatesTheirRows(t *testing.T) {
	aggregates := slices.Concat([]Aggregate{Expression(engine.Raw("max(d)"))}, slices.Repeat([]Aggregate{CountIf(engine.Raw("x"))}, prefilterFrom))
	r := &Relation{session: session{dialect: plainDialect{}}, path: []string{"t"}}
	assert.Regexp(t, `^SELECT count\(\*\), max\(d\)(, count_if\(x\)){10} FROM "t"$`, written(r, r.aggregateStatement(aggregates, nil)))
	r = &Relation{session: session{dialect: prefilteringDialect{}}, path: []string{"t"}}
	assert.Regexp(t, `^SELECT \(SELECT count\(\*\) FROM "t"\), \(SELECT max\(d\) FROM "t"\)(, count_if\(x\)){10} FROM "t" WHERE \(x( OR x){9}\)$`,
		written(r, r.aggregateStatement(aggregates, nil)))
}
