package query

import (
	"context"
	"fmt"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/report"
)

// Show gives a text table of up to n rows, for a message. The verdict stands without it, so an error is only told of.
func (r *Relation) Show(ctx context.Context, n int) string {
	return r.show(ctx, Selection{Limit: int64(n), KeepOrder: true}, 0)
}

// Tagged picks rows by an expression that cannot stand in WHERE, such as a window function.
type Tagged struct {
	Tag engine.SQL
	// Test follows the tag, as "> 1" does.
	Test    engine.SQL
	OrderBy []engine.SQL
}

// GroupSize is a tag: the number of rows that have the same key.
func GroupSize(key []engine.SQL) engine.SQL {
	return engine.Format("count(*) OVER (PARTITION BY %s)", engine.Join(key, ", "))
}

// ShowTagged is Show for the rows whose tag passes its test.
func (r *Relation) ShowTagged(ctx context.Context, n int, t Tagged) string {
	hidden, aliases := Aliased(t.OrderBy)
	hidden = append(hidden, engine.Format("%s AS rowcount_tag", t.Tag))
	tagged := r.Subquery(Selection{Extra: hidden, KeepOrder: true}).Where(engine.Format("rowcount_tag %s", t.Test))
	return tagged.show(ctx, Selection{Limit: int64(n), OrderBy: engine.Join(aliases, ", ")}, len(hidden))
}

// Aliased names expressions for the select list of a subquery, and gives the names by which to refer to them.
func Aliased(expressions []engine.SQL) (named, aliases []engine.SQL) {
	for i, expression := range expressions {
		alias := engine.Raw(fmt.Sprintf("rowcount_key_%d", i))
		named = append(named, engine.Format("%s AS %s", expression, alias))
		aliases = append(aliases, alias)
	}
	return named, aliases
}

func (r *Relation) show(ctx context.Context, s Selection, hiddenColumns int) string {
	result, err := r.Rows(s).First(ctx, int(s.Limit))
	if err != nil {
		return "The rows cannot be shown: " + err.Error()
	}
	shown := result.WithoutLast(hiddenColumns)
	return report.Rows(shown.Header, shown.Rows)
}
