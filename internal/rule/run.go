package rule

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/gate"
	"terraform-provider-rowcount/internal/query"
)

// Run measures and judges rules. With showRows above 0 it also fetches bad rows of each unmet one.
func Run(ctx context.Context, r *query.Relation, rules []Rule, showRows int) (Outcome, error) {
	r, err := r.Described(ctx)
	if err != nil {
		return Outcome{}, err
	}
	p := planner{Relation: r}
	m, err := p.measure(ctx, rules)
	if isARulesFault(err) && slices.ContainsFunc(rules, hasParent) {
		p.lookUp = true
		m, err = p.measure(ctx, rules)
	}
	if err != nil {
		return Outcome{}, p.blame(ctx, rules, err)
	}
	o := Outcome{Rows: m.rows, Results: make([]Result, len(rules))}
	for i, rule := range rules {
		o.Results[i] = rule.judge(m.findings[i], m.rows)
	}
	if showRows > 0 {
		addBadRows(ctx, o.Results, m.plans, showRows)
	}
	return o, nil
}

func hasParent(r Rule) bool {
	_, references := r.Test.(References)
	return references
}

// measured has a plan and a finding for each rule.
type measured struct {
	rows     int64
	plans    []plan
	findings []finding
}

func (p planner) measure(ctx context.Context, rules []Rule) (measured, error) {
	plans := make([]plan, len(rules))
	var aggregates []query.Aggregate
	for i, rule := range rules {
		p.at = rule.At
		planned, err := rule.Test.plan(ctx, p)
		if err != nil {
			return measured{}, err
		}
		plans[i] = planned
		if planned.aggregate != nil {
			aggregates = append(aggregates, *planned.aggregate)
		}
	}
	totals, err := p.Aggregate(ctx, aggregates)
	if err != nil {
		return measured{}, err
	}
	findings, values := make([]finding, len(rules)), totals.Values
	for i, planned := range plans {
		var value engine.Value
		if planned.aggregate != nil {
			value, values = values[0], values[1:]
		}
		findings[i], err = planned.read(value)
		if err != nil {
			return measured{}, rules[i].At.Wrap(err)
		}
	}
	return measured{totals.Rows, plans, findings}, nil
}

// blame places the error of the one statement at the rule that caused it. It looks first without reading any row,
// which finds mistakes in the SQL at little cost, and then on the rows themselves.
func (p planner) blame(ctx context.Context, rules []Rule, err error) error {
	if !isARulesFault(err) {
		return err
	}
	noRows := p
	noRows.Relation = p.Where(engine.Raw("1 = 0"))
	for _, candidate := range []planner{noRows, p} {
		if _, sourceErr := candidate.measure(ctx, nil); sourceErr != nil {
			return err
		}
		if ruleErr := candidate.firstFailing(ctx, rules); ruleErr != nil {
			return ruleErr
		}
	}
	return err
}

// isARulesFault is false where trying the rules apart could only fail the same way.
func isARulesFault(err error) bool {
	faults := []engine.Fault{engine.Failed, engine.MissingTable, engine.HiddenTable, engine.MissingColumn}
	return query.IsFromServer(err) && slices.Contains(faults, engine.FaultOf(err))
}

// firstFailing halves the list until one rule is left, and gives its error. It is nil if that rule has none.
func (p planner) firstFailing(ctx context.Context, rules []Rule) error {
	for len(rules) > 1 && ctx.Err() == nil {
		half := len(rules) / 2
		if _, err := p.measure(ctx, rules[:half]); err != nil {
			rules = rules[:half]
		} else {
			rules = rules[half:]
		}
	}
	if _, err := p.measure(ctx, rules[:1]); err != nil {
		return rules[0].At.Errorf("rule %s: %w", rules[0].Name, err)
	}
	return nil
}

// samplesAtOnce leaves connections for other checks.
const samplesAtOnce = 4

func addBadRows(ctx context.Context, results []Result, plans []plan, rows int) {
	var samples errgroup.Group
	samples.SetLimit(samplesAtOnce)
	for i, planned := range plans {
		if result := &results[i]; !result.Passed && planned.show != nil && result.Response != gate.Continue {
			samples.Go(func() error {
				result.Evidence = planned.show(ctx, rows)
				return nil
			})
		}
	}
	_ = samples.Wait() // none fails
}
