package provider

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/shopspring/decimal"

	"terraform-provider-rowcount/internal/gate"
	"terraform-provider-rowcount/internal/tfmodel"
)

// assertion is a check or a comparison as a resource.
type assertion struct{ kind }

// refresh says nothing and never fails, because it also runs before a destroy and on arguments about to change.
func (a assertion) refresh(ctx context.Context, state tfmodel.Record, private *privateState) (tfmodel.Record, diag.Diagnostics) {
	ctx, done := a.provider.interruptible(ctx)
	defer done()
	s, c := a.session(), state.Decode()
	if c.Guard {
		s.recordGuardLocation(c, private)
		return state, nil
	}
	private.SeveralPolls = needsSeveralPolls(c)
	refreshed, diags := s.refreshResults(ctx, c, private)
	noteBaseline(c.Baseline(), refreshed.Baseline(), private)
	return refreshed, diags
}

func (s *session) refreshResults(ctx context.Context, c *tfmodel.Config, private *privateState) (tfmodel.Record, diag.Diagnostics) {
	prior := c.Record
	if c.SkipsRecheck(prior.Status()) && s.moved(c, private) {
		return pending(c), nil
	}
	s.recordLocations(c, private)
	if c.SkipsRecheck(prior.Status()) {
		return prior, nil
	}
	o := s.run(ctx, c, currentBaseline(prior))
	switch {
	case ctx.Err() != nil:
		return prior, interrupted(c)
	case errors.Is(o.Err, errUnknownDatabase):
		return pending(c), nil
	}
	refreshed := prior
	d := s.stateAfterRun(c, o, prior.Baseline(), prior).Keeping(prior, tfmodel.Polls)
	changed := d.Differences(prior)
	switch {
	case o.Passed && prior.Status() != gate.Met && needsSeveralPolls(c):
		// One good run is not the pass that the wait asks for. The failure stays, so that the apply waits.
	case changed == nil || slices.Equal(changed, []string{tfmodel.Summary}):
		// The same results, even in other words, are not worth a new version of the state.
	default:
		refreshed = d.Record()
	}
	s.refreshed.put(refreshed, o)
	return refreshed, nil
}

func needsSeveralPolls(c *tfmodel.Config) bool { return c.Wait != nil && c.Wait.NeedsSeveralPolls() }

// pending is a state with its verdict taken out. That keeps an update planned even if the apply, which plans
// again, finds the data in order.
func pending(state *tfmodel.Config) tfmodel.Record {
	return state.Draft().KeepingLastGood(state.Record).WithBaseline(state.Baseline()).Record()
}

// stateAfterRun moves the baseline if the run passed. Rows that must outlast a failure come from lastGood.
func (s *session) stateAfterRun(c *tfmodel.Config, o outcome, baseline *decimal.Decimal, lastGood tfmodel.Record) tfmodel.Draft {
	d := c.Draft().With(o.Run).WithBaseline(baseline)
	if o.Passed && o.Check != nil && !s.overridden(c) {
		d = d.WithBaseline(o.Check.NextBaseline)
	}
	if c.KeepsLastGood(o.Status()) {
		d = d.KeepingLastGood(lastGood)
	}
	return d
}

// plan only ever warns, a destroy guard aside: a destroy starts with an ordinary plan.
func (a assertion) plan(ctx context.Context, prior, config tfmodel.Record, private *privateState) (planned tfmodel.Record, replace bool, diags diag.Diagnostics) {
	ctx, done := a.provider.interruptible(ctx)
	defer done()
	s, c := a.session(), config.Decode()
	replace, diags = s.planGuard(ctx, prior, c, private)
	switch {
	case !c.Exists() || diags.HasError():
		return config, replace, diags
	case len(c.Errors) > 0:
		return config, replace, invalid(c)
	case c.Guard && replace:
		return c.Draft().Guarding("").Record(), true, diags
	case c.Guard:
		return c.Draft().Guarding(prior.GuardedDatabase()).Record(), false, diags
	case !c.Known:
		return c.Draft().Unknown().Record(), replace, diags
	}
	planned, preview := s.planResults(ctx, prior, c, private)
	return planned, replace, append(diags, preview...)
}

// planResults runs an assertion whose arguments are known, unless the refresh just did.
func (s *session) planResults(ctx context.Context, prior tfmodel.Record, c *tfmodel.Config, private *privateState) (tfmodel.Record, diag.Diagnostics) {
	situation := gate.Situation{Prior: prior.Status(), PriorPolicy: c.Policy, Edited: c.Edited(prior), Overridden: s.overridden(c)}
	switch {
	case situation.Edited:
		situation.PriorPolicy = prior.Decode().Policy
	case c.SkipsRecheck(situation.Prior) && s.moved(c, private):
		situation.Edited = true
	case c.SkipsRecheck(situation.Prior):
		return prior, nil
	}
	o, refreshed := s.refreshed.take(prior)
	switch {
	case situation.Edited:
		o = s.run(ctx, c, baselinesToMeet(c, prior, private))
	case !refreshed:
		o = s.run(ctx, c, currentBaseline(prior))
	}
	if errors.Is(o.Err, errUnknownDatabase) {
		return c.Draft().Unknown().Record(), nil
	}
	situation.Now = o.Status()
	// With no refresh, this is a plan under -refresh=false or an apply that plans again, and they look the same.
	// Such a plan cannot store a failure, so the apply must not take one good run as a reason to drop its wait.
	situation.OwesPolls = !refreshed && private.SeveralPolls
	diags := s.report(ctx, c, o, c.Response(situation.Now), phasePreview)
	switch c.Plan(situation) {
	case gate.NoChange:
		return prior, diags
	case gate.KnownAtPlan:
		return knownAtPlan(c, o), diags
	case gate.LastGood:
		return c.Draft().Unknown().KeepingLastGood(prior).Record(), diags
	default:
		return c.Draft().Unknown().Record(), diags
	}
}

func knownAtPlan(c *tfmodel.Config, o outcome) tfmodel.Record {
	d := c.Draft().With(o.Run).Unknown(tfmodel.BaselineCount, tfmodel.Polls)
	// The summary may come to tell of a wait, or of another baseline. And under every_apply something must be
	// unknown, because a plan in which nothing differs from the state is no update.
	if c.Wait != nil || c.UsesBaseline() || c.Recheck == gate.EveryApply {
		d = d.Unknown(tfmodel.Summary)
	}
	return d.Record()
}

// apply creates, updates or, with a null plan, destroys.
func (a assertion) apply(ctx context.Context, prior, plan tfmodel.Record, private *privateState) (tfmodel.Record, diag.Diagnostics) {
	ctx, done := a.provider.interruptible(ctx)
	defer done()
	s := a.session()
	private.ReplacedGuard = ""
	if !plan.Exists() {
		diags := s.destroy(ctx, prior, private)
		if diags.HasError() {
			return prior, diags
		}
		return plan, diags
	}
	c := plan.Decode()
	if c.Guard {
		return s.createOrUpdateGuard(c, prior, private)
	}
	baselines := baselinesToMeet(c, prior, private)
	o := s.wait(ctx, c, baselines, nil)
	// Unless it passes, the next run is judged against the same baseline as this one.
	baseline := cmp.Or(o.Baseline, baselines[0])
	private.BaselineBeforeRefresh = nil
	diags := s.report(ctx, c, o, c.Response(o.Status()), phaseFinal)
	// After a failure, the old arguments stay in state, so that the edit is planned again.
	if diags.HasError() && (c.Edited(prior) || ctx.Err() != nil) {
		return prior.WithBaseline(baseline), diags
	}
	if diags.HasError() {
		return s.stateAfterRun(c, o, baseline, prior).Record(), diags
	}
	d := s.stateAfterRun(c, o, baseline, c.Record)
	if changed := d.Differences(c.Record); changed != nil {
		return prior.WithBaseline(baseline), append(diags, changedSincePlan(c, changed))
	}
	s.recordLocations(c, private)
	private.SeveralPolls = needsSeveralPolls(c)
	return d.Record(), diags
}
