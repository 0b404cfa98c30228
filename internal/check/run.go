package check

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/shopspring/decimal"

	"terraform-provider-rowcount/internal/argument"
	"terraform-provider-rowcount/internal/catalog"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/gate"
	"terraform-provider-rowcount/internal/query"
	"terraform-provider-rowcount/internal/report"
)

// run is one execution of a check.
type run struct {
	*Spec
	db      *query.Database
	dialect engine.Dialect
	source
	limits   Limits
	warnings []string
}

// Run measures and judges the check once. The baseline may be nil.
func (s *Spec) Run(ctx context.Context, db *query.Database, baseline *decimal.Decimal) Outcome {
	return s.execute(ctx, &run{Spec: s, db: db}, baseline)
}

// RunOn is Run on a table that has been looked up already.
func (s *Spec) RunOn(ctx context.Context, db *query.Database, table engine.Table) Outcome {
	return s.execute(ctx, &run{Spec: s, db: db, source: source{path: table.Path(), lookedUp: true}}, nil)
}

func (s *Spec) execute(ctx context.Context, r *run, baseline *decimal.Decimal) Outcome {
	if r.limits = slices.Concat(s.Limits, s.Drift.limits(baseline)); !s.Limited() {
		r.limits = defaultLimits
	}
	o, err := r.measure(ctx)
	if err == nil && len(r.warnings) > 0 && !s.AllowWarnings {
		err = fmt.Errorf("the server warned, so the result may be wrong: %s; correct the SQL, "+
			"or set allow_warnings = true if it provokes this on purpose", report.Some(r.warnings))
	}
	if err == nil {
		err = r.judge(&o)
	}
	if err != nil {
		return Outcome{Verdict: gate.Failure(s.Name, r.place(conceal(err, s.Variables)))}
	}
	if !o.Passed && s.ShowRows > 0 {
		o.Evidence = r.sample(ctx, &o)
	}
	for _, w := range r.warnings {
		o.Warnings = append(o.Warnings, concealText(w, s.Variables))
	}
	return o
}

// measure tries names as they are written, which costs no look-up, and mends them when the server objects.
func (r *run) measure(ctx context.Context) (o Outcome, err error) {
	if r.dialect, err = r.db.Dialect(ctx); err != nil {
		return o, argument.Named("database").Wrap(err)
	}
	if err := r.prepare(); err != nil {
		return o, err
	}
	for {
		r.warnings = nil
		if o, err = r.measureOnce(ctx); err == nil {
			return o, nil
		}
		mended, cause := r.mend(ctx, err)
		if !mended {
			return o, cause
		}
	}
}

func (r *run) measureOnce(ctx context.Context) (Outcome, error) {
	switch {
	case r.Mode == Estimate:
		return r.estimate(ctx)
	case r.ValueColumn != "":
		return r.value(ctx)
	case r.IncludeRows:
		return r.withRows(ctx)
	case r.SQL != "" && r.text.Computes() && !r.computed && !r.streams():
		if err := r.computeColumns(ctx); err != nil {
			return Outcome{}, err
		}
	}
	switch {
	case len(r.GroupBy) > 0:
		return r.groups(ctx)
	case len(r.Split) > 0:
		return r.split(ctx)
	}
	return r.count(ctx)
}

// mend tries each remedy at most once. If there is none, it gives the error to report.
func (r *run) mend(ctx context.Context, err error) (bool, error) {
	switch fault := engine.FaultOf(err); {
	case (fault == engine.MissingTable || fault == engine.HiddenTable) && r.SQL == "" && !r.lookedUp:
		written := r.path
		if _, notFound := r.lookUp(ctx); notFound != nil && fault == engine.HiddenTable {
			return false, fmt.Errorf("%w; as far as this user can see, %s", err, notFound.Error())
		} else if notFound != nil {
			return false, notFound
		}
		return !slices.Equal(written, r.path[max(0, len(r.path)-len(written)):]), err
	case fault == engine.MissingColumn && len(r.GroupBy) > 0 && !r.keysLookedUp:
		r.keysLookedUp = true
		columns, probeErr := r.columnsOf(ctx, engine.Format("SELECT * FROM %s", r.from()))
		if probeErr != nil {
			return false, err
		}
		for i, key := range r.GroupBy {
			found, err := catalog.ColumnNames(columns).Find(key)
			if err != nil {
				return false, argument.Named("group_by").Wrap(err)
			}
			r.keys[i] = columns[found].Name
		}
		return true, nil
	case fault == engine.DuplicateColumn && r.SQL != "" && r.IncludeRows:
		return false, engine.Errorf(engine.Failed, "%w; give one of the columns an alias", err)
	case fault == engine.DuplicateColumn && r.SQL != "" && !r.computed && !r.streams():
		err = r.computeColumns(ctx)
		return err == nil, err
	}
	return false, err
}

func (r *run) lookUp(ctx context.Context) (engine.Table, error) {
	t, err := catalog.New(r.dialect, r.db.Runner(r.Timeout)).Table(ctx, r.Table)
	r.path, r.lookedUp = t.Path(), true
	return t, argument.Named("table").Wrap(err)
}

// place points a server's error at the likeliest argument.
func (r *run) place(err error) error {
	name := "table"
	switch fault := engine.FaultOf(err); {
	case fault == engine.Unreachable || fault == engine.Denied || fault == engine.Busy:
		name = "database"
	case r.SQL != "":
		name = "sql"
	case r.Where != "":
		name = "where"
	}
	return argument.Named(name).Wrap(err)
}

// errEnough ends a query whose remaining rows are not needed.
var errEnough = errors.New("enough rows")

func (r *run) query(ctx context.Context, sql engine.SQL, q engine.Query, c *collector) error {
	q.Timeout = r.Timeout
	err := r.db.Query(ctx, sql, q, c)
	r.warnings = append(r.warnings, c.warnings...)
	if errors.Is(err, errEnough) {
		return nil
	}
	return err
}
