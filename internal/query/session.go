package query

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"sync"
	"time"

	"terraform-provider-rowcount/internal/connect"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/report"
	"terraform-provider-rowcount/internal/sqltext"
)

// Options hold for every statement about a relation.
type Options struct {
	Variables engine.Variables
	// Timeout is for each statement. Zero is the database's.
	Timeout time.Duration
	// Warnings receives the server's warnings about converted values. If it is nil, such a warning is an error.
	Warnings *Warnings
}

// Warnings keeps the first few different warnings. It is safe for concurrent use.
type Warnings struct {
	mu    sync.Mutex
	texts []string
}

// AllowWarnings gives a value for Options.Warnings.
func AllowWarnings(allow bool) *Warnings {
	if !allow {
		return nil
	}
	return &Warnings{}
}

const mostWarnings = 5

func (w *Warnings) add(text string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.texts) < mostWarnings && !slices.Contains(w.texts, text) {
		w.texts = append(w.texts, text)
	}
}

// List may be called on nil.
func (w *Warnings) List() []string {
	if w == nil {
		return nil
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.texts)
}

// session runs statements, and keeps the user's values out of what the server says about them.
type session struct {
	Options
	db      *connect.DB
	dialect engine.Dialect
	style   engine.TextStyle
}

// Rows is a statement that runs when it is ranged over.
type Rows struct {
	session   session
	statement engine.SQL
	query     engine.Query
	countOnly bool // the rows come without values

	// Columns is set before the first row, and also if there is none.
	Columns []engine.Column
}

func (s session) rows(statement engine.SQL, q engine.Query) *Rows {
	q.Timeout = s.Timeout
	q.TextStyle = s.style
	return &Rows{session: s, statement: statement, query: q}
}

// All runs the statement. An error comes last, and means that the rows before it are not a result. Leaving the loop
// ends the statement on the server. Each row is good until the next, and its values for ever.
func (r *Rows) All(ctx context.Context) iter.Seq2[[]engine.Value, error] {
	return func(yield func([]engine.Value, error) bool) {
		sink := &yieldingSink{rows: r, yield: yield}
		err := r.session.db.Query(ctx, r.statement, r.query, sink)
		switch {
		case sink.stopped:
		case errors.As(err, new(engine.TooManyValues)):
			yield(nil, err)
		case err != nil:
			yield(nil, serverError{r.session.conceal(err.Error(), r.statement), err})
		default:
			if err := r.session.handleWarnings(sink.warnings.List(), r.statement); err != nil {
				yield(nil, err)
			}
		}
	}
}

func (s session) handleWarnings(warnings []string, statement engine.SQL) error {
	for i, warning := range warnings {
		warnings[i] = s.conceal(warning, statement)
	}
	if s.Warnings == nil && len(warnings) > 0 {
		return serverError{text: fmt.Sprintf("the server warned, so the result may be wrong: %s; correct the SQL, "+
			"or set allow_warnings = true if it provokes this on purpose", report.Some(warnings))}
	}
	for _, warning := range warnings {
		s.Warnings.add(warning)
	}
	return nil
}

type yieldingSink struct {
	rows     *Rows
	yield    func([]engine.Value, error) bool
	stopped  bool
	warnings Warnings
}

var errStopped = errors.New("no more rows are needed")

func (s *yieldingSink) Columns(columns []engine.Column) bool {
	s.rows.Columns = columns
	return !s.rows.countOnly
}

func (s *yieldingSink) Row(row []engine.Value) error {
	if !s.yield(row, nil) {
		s.stopped = true
		return errStopped
	}
	return nil
}

func (s *yieldingSink) Warning(text string) { s.warnings.add(text) }

// serverError is an error of a statement, with the user's values concealed.
type serverError struct {
	text  string
	cause error
}

func (e serverError) Error() string { return e.text }
func (e serverError) Unwrap() error { return e.cause }

// IsFromServer reports an error, or a warning, of a statement that was sent.
func IsFromServer(err error) bool {
	_, found := errors.AsType[serverError](err)
	return found
}

var errNotACount = errors.New("the server answered a count with something else")

// aggregateRow runs a statement that starts with SELECT and aggregates all its rows into one.
func (s session) aggregateRow(ctx context.Context, statement engine.SQL) ([]engine.Value, error) {
	result, err := s.rows(statement, engine.Query{Count: true}).Collect(ctx, Cap{Rows: 1, Exceeded: errNotACount})
	if err != nil {
		return nil, err
	}
	if len(result.Rows) == 0 {
		return nil, errNotACount
	}
	return result.Rows[0], nil
}

// Runner runs small statements about tables, for a dialect or a catalog.
func (s session) Runner() engine.Runner {
	return func(ctx context.Context, statement engine.SQL) (engine.Result, error) {
		result, err := s.db.Runner(s.Timeout)(ctx, statement)
		if err != nil {
			return engine.Result{}, serverError{s.conceal(err.Error(), statement), err}
		}
		return result, nil
	}
}

// Dialect is the database's.
func (s session) Dialect() engine.Dialect { return s.dialect }

// AsCount reads a count out of a result.
func AsCount(v engine.Value) (int64, error) {
	n, ok := v.Int64()
	if !ok {
		return 0, errNotACount
	}
	return n, nil
}

// scanned tokenizes SQL that is made of checked parts, and so cannot fail to.
func (s session) scanned(sql engine.SQL) sqltext.Text {
	rendered, _ := engine.Render(s.dialect, sql)
	text, _ := sqltext.Scan(s.dialect, rendered)
	return text
}
