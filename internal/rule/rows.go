package rule

import (
	"context"
	"strings"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/query"
)

// NotNull finds the rows in which a column is NULL.
type NotNull struct{ Column string }

func (t NotNull) plan(_ context.Context, p planner) (plan, error) {
	column, err := p.column("not_null", t.Column)
	if err != nil {
		return plan{}, err
	}
	return p.rowPlan(engine.Format("(%s IS NULL)", column.SQL), column.Name+" is NULL"), nil
}

// Holds finds the rows for which a condition is false or NULL.
type Holds struct{ Condition string }

func (t Holds) plan(_ context.Context, p planner) (plan, error) {
	condition, err := p.Condition(t.Condition, p.at.With("holds"))
	if err != nil {
		return plan{}, err
	}
	return p.rowPlan(p.Dialect().NotTrue(condition), "the condition is false or NULL"), nil
}

// Unique finds each row beyond the first with the same values in some columns, none of which is NULL.
type Unique struct{ Columns []string }

func (t Unique) plan(_ context.Context, p planner) (plan, error) {
	var names []string
	var key []engine.SQL
	complete := p.Relation
	for _, written := range t.Columns {
		column, err := p.column("unique", written)
		if err != nil {
			return plan{}, err
		}
		names = append(names, column.Name)
		key = append(key, column.SQL)
		complete = complete.Where(engine.Format("%s IS NOT NULL", column.SQL))
	}
	show := func(ctx context.Context, rows int) string {
		return complete.ShowTagged(ctx, rows, query.Tagged{Tag: query.GroupSize(key), Test: engine.Raw("> 1"), OrderBy: key})
	}
	return countingPlan(repeats(complete, key), "another row has the same "+strings.Join(names, ", "), show), nil
}

// repeats runs apart from the other rules, because sorting in their scan would keep PostgreSQL from running that
// in parallel.
func repeats(r *query.Relation, key []engine.SQL) query.Aggregate {
	if counter, ok := r.Dialect().(engine.DistinctCounter); ok {
		if distinct := counter.CountDistinct(key); distinct != nil {
			return r.Apart(engine.Format("count(*) - %s", distinct))
		}
	}
	repeated := r.Subquery(query.Selection{Columns: []engine.SQL{engine.Raw("count(*) AS n")}, GroupBy: key, Having: engine.Raw("count(*) > 1")})
	return repeated.Apart(engine.Raw("coalesce(sum(n - 1), 0)"))
}
