package check

import (
	"context"

	"github.com/shopspring/decimal"

	"terraform-provider-rowcount/internal/argument"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/gate"
	"terraform-provider-rowcount/internal/query"
	"terraform-provider-rowcount/internal/rule"
)

// Run measures and judges the check once. The baseline may be nil.
func (s *Spec) Run(ctx context.Context, db *query.Database, baseline *decimal.Decimal) Outcome {
	limits := s.totalLimits(baseline)
	source := query.Source{Table: s.Table, SQL: s.SQL, Where: s.Where}
	options := query.Options{Variables: s.Variables, Timeout: s.Timeout, Warnings: query.AllowWarnings(s.AllowWarnings)}
	o, err := query.Ask(ctx, db, source, options, func(r *query.Relation) (Outcome, error) { return s.runOn(ctx, r, limits) })
	if err != nil {
		return Outcome{Verdict: gate.Failure(s.Name, s.explain(err))}
	}
	o.Warnings = options.Warnings.List()
	return o
}

func (s *Spec) runOn(ctx context.Context, r *query.Relation, limits Limits) (Outcome, error) {
	if err := s.checkQuery(r.Query()); err != nil {
		return Outcome{}, err
	}
	if s.ExpectedGroups != nil {
		described, err := s.describedForExpectedGroups(ctx, r)
		if err != nil {
			return Outcome{}, err
		}
		r = described
	}
	measured, err := s.measure(ctx, r, limits)
	if err != nil {
		return Outcome{}, err
	}
	o, err := s.judge(measured, limits)
	if err != nil {
		return Outcome{}, err
	}
	if !o.Passed && s.ShowRows > 0 {
		o.Evidence = s.sample(ctx, r, o)
	}
	if len(s.Rules) > 0 {
		o.Verdict = o.Rules.AddTo(o.Verdict)
	}
	return o, nil
}

// measure gives an outcome that has no verdict yet.
func (s *Spec) measure(ctx context.Context, r *query.Relation, limits Limits) (Outcome, error) {
	switch {
	case len(s.Rules) > 0:
		return s.runRules(ctx, r)
	case s.Mode == Estimate:
		return s.estimate(ctx, r)
	case s.ValueColumn != "":
		return s.readValue(ctx, r)
	case s.IncludeRows:
		return s.readRows(ctx, r)
	case len(s.GroupBy) > 0:
		return s.countGroups(ctx, r)
	case len(s.Split) > 0:
		return s.countBranches(ctx, r)
	}
	return s.count(ctx, r, limits)
}

func (s *Spec) count(ctx context.Context, r *query.Relation, limits Limits) (Outcome, error) {
	var bound int64
	if s.Mode == Bounded {
		bound = limits.certainAt()
	}
	if slow, ok := r.Dialect().(engine.SlowLimit); ok && slow.IsSlowLimit(bound) {
		bound = 0
	}
	n, err := r.CountUpTo(ctx, bound)
	switch {
	case err != nil:
		return Outcome{}, err
	case bound > 0 && n >= bound:
		return Outcome{stoppedAt: n}, nil
	}
	return Outcome{RowCount: &n}, nil
}

func (s *Spec) runRules(ctx context.Context, r *query.Relation) (Outcome, error) {
	rules, err := rule.Run(ctx, r, s.Rules, s.ShowRows)
	if err != nil {
		return Outcome{}, err
	}
	return Outcome{RowCount: &rules.Rows, Rules: rules}, nil
}

func (s *Spec) estimate(ctx context.Context, r *query.Relation) (Outcome, error) {
	v, err := r.Estimate(ctx)
	if err != nil {
		return Outcome{}, err
	}
	n, known := v.Int64()
	if !known {
		return Outcome{}, argument.Named("count_mode").Errorf("there are no statistics to estimate %s from; run ANALYZE on it, or count exactly", s.Table)
	}
	return Outcome{RowCount: &n}, nil
}

// explain points a server's error at the likeliest argument, and adds advice where we have some.
func (s *Spec) explain(err error) error {
	name := "table"
	switch fault := engine.FaultOf(err); {
	case fault == engine.Unreachable || fault == engine.Denied || fault == engine.Busy:
		name = "database"
	case fault == engine.DuplicateColumn:
		return argument.Named("sql").Errorf("%w; give one of the columns an alias", err)
	case s.SQL != "":
		name = "sql"
	case s.Where != "":
		name = "where"
	}
	return argument.Named(name).Wrap(err)
}
