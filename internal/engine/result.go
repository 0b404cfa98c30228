package engine

import (
	"context"
	"slices"
)

// Runner runs a small query about tables.
type Runner func(ctx context.Context, query SQL) (Result, error)

// Result is a whole, small result.
type Result struct {
	Header []Column
	Rows   [][]Value
}

// Columns makes a *Result a Sink.
func (r *Result) Columns(c []Column) bool { r.Header = c; return true }

// Row keeps a row.
func (r *Result) Row(row []Value) error {
	r.Rows = append(r.Rows, slices.Clone(row))
	return nil
}

// Warning drops a warning.
func (r *Result) Warning(string) {}

// WithoutLast drops the n columns that were added to a user's own.
func (r *Result) WithoutLast(n int) Result {
	width := len(r.Header) - n
	own := Result{Header: r.Header[:width], Rows: make([][]Value, len(r.Rows))}
	for i, row := range r.Rows {
		own.Rows[i] = row[:width]
	}
	return own
}

// Single runs a query for one value, which is Null if there is no row.
func Single(ctx context.Context, run Runner, query SQL) (Value, error) {
	result, err := run(ctx, query)
	if err != nil || len(result.Rows) == 0 {
		return Value{}, err
	}
	return result.Rows[0][0], nil
}

// Texts runs a query for one column of names.
func Texts(ctx context.Context, run Runner, query SQL, column int) ([]string, error) {
	result, err := run(ctx, query)
	if err != nil {
		return nil, err
	}
	texts := make([]string, len(result.Rows))
	for i, row := range result.Rows {
		texts[i] = row[column].Text
	}
	return texts, nil
}
