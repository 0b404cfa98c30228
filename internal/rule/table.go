package rule

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/query"
)

// MaxAge fails if the newest value of a column is too old by the server's clock, or if there is none.
type MaxAge struct {
	Column string
	Age    time.Duration
}

func (t MaxAge) plan(_ context.Context, p planner) (plan, error) {
	column, err := p.column("column", t.Column)
	if err != nil {
		return plan{}, err
	}
	mayHoldDates := column.Loose && (column.Kind == engine.Text || column.Kind == engine.Null)
	if !column.Kind.IsPointInTime() && !mayHoldDates {
		return plan{}, p.at.With("max_age").Errorf("max_age needs a column of dates or timestamps, but %s holds %s values; "+
			"convert it in sql, or test it with holds", column.Name, column.Kind)
	}
	read := func(age engine.Value) (finding, error) { return t.read(column.Name, age) }
	return plan{aggregate: new(query.Expression(p.Dialect().Age(column.SQL))), read: read}, nil
}

func (t MaxAge) read(column string, age engine.Value) (finding, error) {
	if age.Kind == engine.Null {
		return finding{failed: true, problem: column + " holds no date or timestamp"}, nil
	}
	seconds, err := strconv.ParseFloat(age.Text, 64) // which also reads the infinities
	if err != nil {
		return finding{}, errors.New("the server answered an age with something else")
	}
	if seconds <= t.Age.Seconds() {
		return finding{}, nil
	}
	// The age itself grows, so in the summary it would change state at every refresh.
	return finding{
		failed:   true,
		problem:  fmt.Sprintf("the newest %s is older than %s", column, durationText(t.Age.Seconds())),
		evidence: fmt.Sprintf("  The newest %s is %s old.", column, durationText(seconds)),
	}, nil
}

// durationText is as a user writes it, but in days from a month on.
func durationText(seconds float64) string {
	const day = 24 * 60 * 60
	if seconds > 30*day {
		return fmt.Sprintf("%.0f days", seconds/day)
	}
	d := time.Duration(seconds * float64(time.Second))
	if d > time.Minute {
		d = d.Round(time.Second)
	}
	return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(d.Round(time.Millisecond).String())
}

// HasColumns fails if a column is missing.
type HasColumns struct{ Columns []string }

func (t HasColumns) plan(_ context.Context, p planner) (plan, error) {
	var missing []string
	for _, written := range t.Columns {
		_, err := p.Columns().Names.Find(written)
		switch {
		case engine.FaultOf(err) == engine.MissingColumn:
			missing = append(missing, strings.TrimSpace(written))
		case err != nil:
			return plan{}, p.at.With("has_columns").Wrap(err)
		}
	}
	found := finding{failed: missing != nil, problem: "there is no column " + strings.Join(missing, " or ")}
	return plan{read: func(engine.Value) (finding, error) { return found, nil }}, nil
}
