package check

import (
	"context"
	"slices"
	"strings"

	"terraform-provider-rowcount/internal/argument"
	"terraform-provider-rowcount/internal/catalog"
	"terraform-provider-rowcount/internal/engine"
)

var everyColumn = engine.Raw("*")

// rowsSQL is the user's own query, untouched, unless it has to be filtered. A limit of 0 is none.
func (r *run) rowsSQL(ordered bool, limit int64, extra ...engine.SQL) engine.SQL {
	if r.SQL != "" && r.filter == nil && len(extra) == 0 {
		return r.bound
	}
	sql := r.selecting(ordered, slices.Concat([]engine.SQL{everyColumn}, extra)...)
	if limit > 0 {
		sql = r.dialect.Limit(sql, limit)
	}
	return sql
}

// withRows takes the rows, the count, and the branches or groups from one execution. What tells a row's
// branch or group comes in extra columns at its end.
func (r *run) withRows(ctx context.Context) (Outcome, error) {
	c := r.collectAtMost("rows")
	sql, extra := r.rowsSQL(true, c.most+1), 0
	switch {
	case len(r.Split) > 0:
		sql, extra = r.rowsSQL(true, c.most+1, r.branch), 1
		c.copies = 2
	case len(r.GroupBy) > 0:
		// The server ranks the keys, so that its collation decides which are equal.
		numbered := r.rowsSQL(true, c.most+1, engine.Raw("row_number() OVER () AS rowcount_position"))
		sql, extra = engine.Format("SELECT *, dense_rank() OVER (ORDER BY %s) FROM (%s) numbered ORDER BY rowcount_position",
			engine.Join(r.keyList("numbered"), ", "), numbered), 2
	}
	unordered := !r.text.HasClause("order", "by")
	if err := r.query(ctx, sql, engine.Query{StableOrder: unordered}, c); err != nil {
		return Outcome{}, err
	}
	if _, shuffled := r.dialect.(engine.Unordered); unordered && shuffled {
		slices.SortStableFunc(c.Rows, engine.CompareRows)
	}
	o := Outcome{RowCount: &c.count, Rows: withoutLast(extra, c.Result)}
	if err := distinctNames(o.Rows.Header); err != nil {
		return o, err
	}
	var err error
	if len(r.Split) > 0 {
		o.Branches, err = branchesOf(c.Rows, len(r.Split))
	} else if len(r.GroupBy) > 0 {
		o.Groups, err = groupsOf(o.Rows.Header, c.Rows, r.keys)
	}
	return o, err
}

// withoutLast drops the columns that were added to the user's own.
func withoutLast(extra int, result engine.Result) *engine.Result {
	width := len(result.Header) - extra
	own := &engine.Result{Header: result.Header[:width], Rows: make([][]engine.Value, len(result.Rows))}
	for i, row := range result.Rows {
		own.Rows[i] = row[:width]
	}
	return own
}

func branchesOf(rows [][]engine.Value, n int) ([]BranchCount, error) {
	branches := make([]BranchCount, n)
	for i, row := range rows {
		branch, err := whole(row[len(row)-1])
		if err != nil {
			return nil, err
		}
		if branch >= 0 {
			branches[branch].Count++
			branches[branch].Rows = append(branches[branch].Rows, i)
		}
	}
	return branches, nil
}

func groupsOf(header []engine.Column, ranked [][]engine.Value, keys []string) ([]Group, error) {
	positions, columns := make([]int, len(keys)), make([]engine.Column, len(keys))
	for i, key := range keys {
		var err error
		if positions[i], err = catalog.ColumnNames(header).Find(key); err != nil {
			return nil, argument.Named("group_by").Wrap(err)
		}
		columns[i] = header[positions[i]]
	}
	groups, byRank := []Group{}, map[engine.Value]int{}
	for _, row := range ranked {
		rank := row[len(row)-1]
		if _, seen := byRank[rank]; !seen {
			key := make([]engine.Value, len(keys))
			for i, position := range positions {
				key[i] = row[position]
			}
			byRank[rank], groups = len(groups), append(groups, Group{Key: groupKey(columns, key)})
		}
		groups[byRank[rank]].Count++
	}
	sortGroups(groups)
	return groups, nil
}

func distinctNames(columns []engine.Column) error {
	seen := map[string]bool{}
	for _, c := range columns {
		// In a subquery, SQLite renames the second "id" to "id:1".
		if name := strings.TrimSuffix(c.Name, ":1"); seen[name] {
			return argument.Named("sql").Errorf("two columns are named %q; give one an alias", name)
		}
		seen[c.Name] = true
	}
	return nil
}

func (r *run) value(ctx context.Context) (Outcome, error) {
	at := argument.Named("value_column")
	c := &collector{most: 1, tooMany: at.Errorf("value_column needs at most one row, but there is more than one; narrow the query, or add LIMIT 1")}
	if err := r.query(ctx, r.rowsSQL(false, 2), engine.Query{}, c); err != nil {
		return Outcome{}, err
	}
	column, err := catalog.ColumnNames(c.Header).Find(r.ValueColumn)
	if err != nil {
		return Outcome{}, at.Wrap(err)
	}
	o := Outcome{RowCount: &c.count}
	if c.count > 0 {
		o.Value = c.Rows[0][column]
	}
	if r.IncludeRows {
		o.Rows, err = &c.Result, distinctNames(c.Header)
	}
	return o, err
}
