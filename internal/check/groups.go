package check

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-rowcount/internal/engine"
)

// keyList is qualified, because PostgreSQL reads a bare name that is no column as the table's whole row.
func (r *run) keyList(table string) []engine.SQL {
	list := make([]engine.SQL, len(r.keys))
	for i, key := range r.keys {
		list[i] = engine.Raw(r.dialect.Quote(table, key))
	}
	return list
}

func (r *run) groups(ctx context.Context) (Outcome, error) {
	keys := r.keyList(r.qualifier())
	by := keys
	if r.ExactKeys {
		for _, key := range keys {
			by = append(slices.Clip(by), r.dialect.ExactText(key))
		}
	}
	sql := engine.Format("%s GROUP BY %s", r.selecting(false, slices.Concat(keys, r.aggregates())...), engine.Join(by, ", "))
	c := r.collectAtMost("groups")
	if err := r.query(ctx, r.dialect.Limit(sql, c.most+1), engine.Query{}, c); err != nil {
		return Outcome{}, err
	}
	o := Outcome{RowCount: new(int64), Groups: make([]Group, len(c.Rows))}
	for i, row := range c.Rows {
		n, err := whole(row[len(keys)])
		if err != nil {
			return o, err
		}
		o.Groups[i] = Group{Key: groupKey(c.Header, row[:len(keys)]), Count: n}
		*o.RowCount += n
	}
	sortGroups(o.Groups)
	return o, nil
}

// groupKey writes equal values alike: 1.50 as 1.5, and char(n) without its padding.
func groupKey(columns []engine.Column, values []engine.Value) []engine.Value {
	key := slices.Clone(values)
	for i, v := range key {
		if n, ok := v.Decimal(); ok && v.Kind == engine.Number {
			key[i].Text = n.String()
		} else if columns[i].Padded {
			key[i].Text = strings.TrimRight(v.Text, " ")
		}
	}
	return key
}

func sortGroups(groups []Group) {
	slices.SortFunc(groups, func(a, b Group) int { return engine.CompareRows(a.Key, b.Key) })
}

// KeyText is a group's key for people.
func KeyText(columns []string, key []engine.Value) string {
	parts := make([]string, len(key))
	for i, v := range key {
		parts[i] = columns[i] + " = " + valueText(v)
	}
	return strings.Join(parts, ", ")
}

func valueText(v engine.Value) string {
	const longest = 80
	text := []rune(v.Display())
	switch {
	case v.Kind == engine.Null:
		return "null"
	case v.Kind == engine.Number, v.Kind == engine.Bool:
		return v.Text
	case len(text) > longest:
		return strconv.Quote(string(text[:longest])) + "..."
	}
	return strconv.Quote(string(text))
}
