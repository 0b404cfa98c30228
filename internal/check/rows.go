package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-rowcount/internal/argument"
	"terraform-provider-rowcount/internal/catalog"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/query"
)

// readRows takes the rows, the count, and the branches or groups from one execution. What tells a row's
// branch or group comes in extra columns at its end.
func (s *Spec) readRows(ctx context.Context, r *query.Relation) (Outcome, error) {
	limit := s.rowsCap()
	unordered := !r.Query().HasClause("order", "by")
	rows, extra, err := s.selectRows(r, query.Selection{Limit: limit.Rows + 1, KeepOrder: true, StableOrder: unordered})
	if err != nil {
		return Outcome{}, err
	}
	result, err := rows.Collect(ctx, limit)
	if err != nil {
		return Outcome{}, err
	}
	if _, shuffled := r.Dialect().(engine.Unordered); shuffled && unordered {
		slices.SortStableFunc(result.Rows, engine.CompareRows)
	}
	o := Outcome{RowCount: new(int64(len(result.Rows))), Rows: new(result.WithoutLast(extra))}
	if s.SQL != "" && r.Columns() != nil {
		o.Rows.Header = r.Columns().List // as the user named them, not as the subquery had to
	}
	if err := s.checkDistinctNames(ctx, r, o.Rows.Header); err != nil {
		return Outcome{}, err
	}
	switch {
	case len(s.Split) > 0:
		o.Branches, err = branchesOf(result.Rows, len(s.Split))
		if err != nil {
			return Outcome{}, err
		}
	case len(s.GroupBy) > 0:
		groups := groupsOf(result, len(result.Header)-extra, len(s.GroupBy))
		o.Groups, o.keyColumns = sortedGroups(groups), groups.Columns
	}
	return o, nil
}

func (s *Spec) rowsCap() query.Cap {
	limit := query.MaxRows(cmp.Or(s.MaxRows, s.DefaultMaxRows, query.DefaultMaxRows), "rows")
	if s.MaxRows == 0 && s.DefaultMaxRows > 0 {
		limit.Exceeded = fmt.Errorf("%w. Terraform is slow to plan a resource with more rows, so read them with "+
			"the rowcount_check data source if you can", limit.Exceeded)
	}
	if len(s.Split) > 0 {
		limit.Copies = 2 // in rows and in split_rows
	}
	return limit
}

// rankColumns follow a row's key: its position, and its key's rank.
const rankColumns = 2

// selectRows also gives the number of columns that it has added.
func (s *Spec) selectRows(r *query.Relation, selection query.Selection) (*query.Rows, int, error) {
	if len(s.Split) > 0 {
		index, err := s.branchIndex(r)
		if err != nil {
			return nil, 0, err
		}
		selection.Extra = []engine.SQL{index}
	}
	if len(s.GroupBy) == 0 {
		return r.Rows(selection), len(selection.Extra), nil
	}
	keys, err := s.groupBy(r)
	if err != nil {
		return nil, 0, err
	}
	named, aliases := query.Aliased(keys)
	selection.Extra = slices.Concat(named, []engine.SQL{engine.Format("%s AS rowcount_position", r.RowNumber())})
	// The server ranks the keys, so that its collation decides which are equal.
	ranked := query.Selection{
		Extra:       []engine.SQL{engine.Format("dense_rank() OVER (ORDER BY %s)", engine.Join(aliases, ", "))},
		OrderBy:     engine.Raw("rowcount_position"),
		StableOrder: selection.StableOrder,
	}
	return r.Subquery(selection).Rows(ranked), len(keys) + rankColumns, nil
}

// checkDistinctNames refuses rows that cannot become objects.
func (s *Spec) checkDistinctNames(ctx context.Context, r *query.Relation, columns []engine.Column) error {
	// In a subquery, SQLite renames the second "id" to "id:1", so the query must be asked for its own names.
	if s.SQL != "" && slices.ContainsFunc(columns, func(c engine.Column) bool { return strings.HasSuffix(c.Name, ":1") }) {
		own, err := r.Unfiltered().Rows(query.Selection{}).First(ctx, 0)
		if err != nil {
			return err
		}
		columns = own.Header
	}
	seen := map[string]bool{}
	for _, c := range columns {
		if seen[c.Name] {
			return argument.Named("sql").Errorf("two columns are named %q; give one an alias", c.Name)
		}
		seen[c.Name] = true
	}
	return nil
}

func (s *Spec) readValue(ctx context.Context, r *query.Relation) (Outcome, error) {
	at := argument.Named("value_column")
	oneRow := query.Cap{Rows: 1, Exceeded: at.Errorf("value_column needs at most one row, but there is more than one; narrow the query, or add LIMIT 1")}
	result, err := r.Rows(query.Selection{Limit: 2}).Collect(ctx, oneRow)
	if err != nil {
		return Outcome{}, err
	}
	column, err := catalog.ColumnNames(result.Header).Find(s.ValueColumn)
	if err != nil {
		return Outcome{}, at.Wrap(err)
	}
	o := Outcome{RowCount: new(int64(len(result.Rows)))}
	if len(result.Rows) > 0 {
		o.Value = result.Rows[0][column]
	}
	if s.IncludeRows {
		if err := s.checkDistinctNames(ctx, r, result.Header); err != nil {
			return Outcome{}, err
		}
		o.Rows = &result
	}
	return o, nil
}
