package rule

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/query"
)

// OneOf finds the rows whose value is neither NULL nor in a list. Terraform hands the list over as text.
type OneOf struct {
	Column string
	Values []string
}

func (t OneOf) plan(_ context.Context, p planner) (plan, error) {
	column, err := p.column("column", t.Column)
	if err != nil {
		return plan{}, err
	}
	if column.Kind == engine.Text || column.Kind == engine.Number {
		column = p.Comparable(column)
	}
	var list []engine.SQL
	for i, written := range t.Values {
		values, err := readings(written, column.Column)
		if err != nil {
			// The value itself may be a secret.
			return plan{}, p.at.With("one_of").Errorf("value %d of one_of %w", i+1, err)
		}
		for _, v := range values {
			list = append(list, engine.Bound(v))
		}
	}
	return p.rowPlan(engine.Format("(%s NOT IN (%s))", exact(p, column), engine.Join(list, ", ")), column.Name+" is not in the list"), nil
}

func exact(p planner, column query.Column) engine.SQL {
	if column.MayHoldText() {
		return p.Dialect().ExactText(column.SQL)
	}
	return column.SQL
}

// readings are the values of a column that a text stands for.
func readings(written string, column engine.Column) ([]engine.Value, error) {
	text := engine.String(written)
	if column.Kind == engine.Text {
		if column.Padded {
			text.Text = strings.TrimRight(written, " ")
		}
		return []engine.Value{text}, nil
	}
	typed := asValueOf(text, column)
	switch {
	case column.Loose && typed.Kind == engine.Number:
		return []engine.Value{text, typed}, nil
	case column.Loose && (typed.Kind.IsPointInTime() || typed.Kind == engine.Time):
		return append(spellings(typed), text), nil
	case column.Loose:
		return []engine.Value{text}, nil
	case column.Kind == engine.Bytes || column.Kind == engine.JSON:
		return nil, fmt.Errorf("cannot be compared with %s, which holds %s values; test it with holds", column.Name, column.Kind)
	case column.Kind.IsPointInTime() && column.Kind != engine.Instant && engine.PointInTime(written).Kind == engine.Instant:
		return nil, fmt.Errorf("has a zone, but the values of %s come without one; write it as the server shows it", column.Name)
	case typed.Kind == engine.Text, column.Kind == engine.Date && typed.Kind != engine.Date:
		return nil, fmt.Errorf("is not a %s, but that is what %s holds", column.Kind, column.Name)
	}
	return []engine.Value{typed}, nil
}

// spellings are the usual texts of a date or a time, for a column that stores them as text.
func spellings(v engine.Value) []engine.Value {
	withTime := v.Text
	if v.Kind == engine.Date {
		withTime += "T00:00:00"
	}
	return []engine.Value{engine.String(v.Text), engine.String(withTime), engine.String(strings.Replace(withTime, "T", " ", 1))}
}

// asValueOf reads text as a column's type. It stays text if it cannot be read so.
func asValueOf(text engine.Value, column engine.Column) engine.Value {
	readAs := column
	if column.Kind == engine.Number || column.Kind == engine.Null {
		readAs.Kind = engine.Bool // which reads numbers too; MySQL's and SQLite's booleans are numbers
	}
	v := engine.Normalizers(engine.Operand{Column: engine.Column{Kind: engine.Text}}, engine.Operand{Column: readAs})[0].Normal(text)
	switch {
	case column.Kind == engine.Bool && !column.Loose:
		if v != engine.Int(0) && v != engine.Int(1) {
			return text
		}
		return engine.Boolean(v == engine.Int(1))
	case column.FloatBits == 32 && v.Kind == engine.Number:
		// Servers widen the column to a double, in which the real 0.1 is not 0.1.
		narrow, _ := strconv.ParseFloat(v.Text, 32)
		return engine.Float(narrow, 64)
	}
	return v
}
