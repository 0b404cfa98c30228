package query

import (
	"context"
	"encoding/base64"
	"slices"

	"terraform-provider-rowcount/internal/argument"
	"terraform-provider-rowcount/internal/engine"
)

const (
	// DefaultMaxRows is max_rows where it is not set.
	DefaultMaxRows = 10_000
	// maxResultBytes lets a result fit twice, as prior and as planned state, in one of Terraform's 256 MiB messages.
	maxResultBytes = 100 << 20
	// cellOverhead is about what Terraform's encoding adds to a name and a value.
	cellOverhead = 8
)

// Cap bounds a result that is held in memory.
type Cap struct {
	Rows int64
	// Exceeded is the error if there are more rows.
	Exceeded error
	// Copies is how often each row will stand in the results, if more than once.
	Copies int
}

// MaxRows is the cap that max_rows sets on rows or groups, as the noun says.
func MaxRows(most int, noun string) Cap {
	return Cap{
		Rows:     int64(most),
		Exceeded: argument.Named("max_rows").Errorf("there are more than %d %s; narrow the query, or raise max_rows", most, noun),
	}
}

// Collect runs the statement and keeps its rows. Past the cap it is an error, never a shorter list.
func (r *Rows) Collect(ctx context.Context, limit Cap) (engine.Result, error) {
	var rows [][]engine.Value
	size := 0
	for row, err := range r.All(ctx) {
		if err != nil {
			return engine.Result{}, err
		}
		if int64(len(rows)) == limit.Rows {
			return engine.Result{}, limit.Exceeded
		}
		for i, v := range row {
			size += (len(r.Columns[i].Name) + displayedSize(v) + cellOverhead) * max(limit.Copies, 1)
		}
		if size > maxResultBytes {
			return engine.Result{}, engine.Errorf(engine.Failed,
				"the result is too large for Terraform (over %d MiB); select fewer rows or columns", maxResultBytes>>20)
		}
		rows = append(rows, slices.Clone(row))
	}
	return engine.Result{Header: r.Columns, Rows: rows}, nil
}

func displayedSize(v engine.Value) int {
	if v.Kind == engine.Bytes {
		return base64.StdEncoding.EncodedLen(len(v.Text))
	}
	return len(v.Text)
}

// First runs the statement for its first n rows.
func (r *Rows) First(ctx context.Context, n int) (engine.Result, error) {
	var rows [][]engine.Value
	for row, err := range r.All(ctx) {
		if err != nil {
			return engine.Result{}, err
		}
		rows = append(rows, slices.Clone(row))
		// One more than needed: a statement with its own LIMIT then ends by itself, and keeps its connection.
		if len(rows) > n {
			break
		}
	}
	return engine.Result{Header: r.Columns, Rows: rows[:min(len(rows), n)]}, nil
}
