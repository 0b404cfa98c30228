package check

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"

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
		if n, ok := numberOf(v); ok && v.Kind == engine.Number {
			key[i].Text = n.String()
		} else if columns[i].Padded {
			key[i].Text = strings.TrimRight(v.Text, " ")
		}
	}
	return key
}

// numberOf counts a boolean as 1 or 0.
func numberOf(v engine.Value) (decimal.Decimal, bool) {
	switch {
	case v == engine.Boolean(true):
		return one, true
	case v.Kind == engine.Bool:
		return decimal.Zero, true
	case v.Kind == engine.Number:
		n, err := decimal.NewFromString(v.Text)
		return n, err == nil
	}
	return decimal.Zero, false
}

func sortGroups(groups []Group) {
	slices.SortFunc(groups, func(a, b Group) int { return CompareKeys(a.Key, b.Key) })
}

// CompareKeys orders alike on every engine: numbers by size, then text by bytes, then null.
func CompareKeys(a, b []engine.Value) int {
	rank := [...]int{engine.Bool: 0, engine.Number: 1, engine.Text: 2, engine.Null: 3}
	return slices.CompareFunc(a, b, func(a, b engine.Value) int {
		if a.Kind != engine.Number || b.Kind != engine.Number {
			return cmp.Or(rank[a.Kind]-rank[b.Kind], strings.Compare(a.Text, b.Text))
		}
		x, xWhole := a.Int64()
		if y, yWhole := b.Int64(); xWhole && yWhole {
			return cmp.Compare(x, y)
		}
		m, _ := numberOf(a)
		n, _ := numberOf(b)
		return m.Cmp(n)
	})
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
	switch text := []rune(v.Text); {
	case v.Kind == engine.Null:
		return "null"
	case v.Kind != engine.Text:
		return v.Text
	case len(text) > longest:
		return strconv.Quote(string(text[:longest])) + "..."
	}
	return strconv.Quote(v.Text)
}
