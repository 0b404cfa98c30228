package check

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/report"
)

// sample shows some of the counted rows: those of the unmet branches or groups, if there are such.
func (r *run) sample(ctx context.Context, o *Outcome) string {
	if o.RowCount != nil && *o.RowCount == 0 {
		return ""
	}
	tag, unmet := r.culprits(o)
	if o.Rows != nil && unmet == nil {
		return report.Rows(o.Rows.Header, o.Rows.Rows[:min(len(o.Rows.Rows), r.ShowRows)])
	}
	c := &collector{enough: int64(r.ShowRows)}
	sql, extra := r.rowsSQL(true, c.enough), 0
	if unmet != nil {
		tagged := r.rowsSQL(true, 0, engine.Format("%s AS rowcount_tag", tag))
		sql = r.dialect.Limit(engine.Format("SELECT * FROM (%s) tagged WHERE rowcount_tag IN (%s)", tagged, engine.Raw(strings.Join(unmet, ", "))), c.enough)
		extra = 1
	}
	if err := r.query(ctx, sql, engine.Query{}, c); err != nil {
		return fmt.Sprintf("The rows cannot be shown: %s", conceal(err, r.Variables))
	}
	shown := withoutLast(extra, c.Result)
	return report.Rows(shown.Header, shown.Rows)
}

// culprits is an expression on a row, and its values for the rows of unmet branches or groups. A group is
// told by its size, which alone decides whether it is met.
func (r *run) culprits(o *Outcome) (tag engine.SQL, unmet []string) {
	for i, b := range o.Branches {
		if !b.Passed && b.Count > 0 {
			unmet = append(unmet, strconv.Itoa(i))
		}
	}
	if len(o.Groups) == 0 {
		return r.branch, unmet
	}
	for _, g := range o.Groups {
		if size := strconv.FormatInt(g.Count, 10); !g.Passed && !slices.Contains(unmet, size) {
			unmet = append(unmet, size)
		}
	}
	return engine.Format("count(*) OVER (PARTITION BY %s)", engine.Join(r.keyList(r.qualifier()), ", ")), unmet
}
