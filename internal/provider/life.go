package provider

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-rowcount/internal/gate"
	"terraform-provider-rowcount/internal/tfmodel"
)

// assertion is a check or a comparison as a resource.
type assertion struct{ kind }

// refresh says nothing and never fails, because it also runs before a destroy and on arguments about to change.
func (a assertion) refresh(ctx context.Context, state tftypes.Value, private privateState) (tftypes.Value, diag.Diagnostics) {
	s, c := a.session(), a.Record(state).Decode()
	if c.SkipsRecheck(c.Status()) {
		return state, nil
	}
	o := s.run(ctx, c, c.Baseline())
	switch {
	case ctx.Err() != nil:
		return state, interrupted(c)
	case errors.Is(o.Err, errUnknownDatabase):
		// With no verdict in state, the update stays planned when the apply finds the new database in order.
		return c.Draft().KeepingLastGood(c.Record).WithBaseline(c.Baseline()).Value(), nil
	}
	s.refreshed.leave(ctx, private, o)
	return s.stateAfterRun(c, c, c, o).Keeping(c.Record, tfmodel.Polls).Value(), nil
}

// stateAfterRun is the state after a run. Rows that must outlast a failure come from rowsOf.
func (s *session) stateAfterRun(c, prior, rowsOf *tfmodel.Config, o outcome) tfmodel.Draft {
	d := c.Draft().With(o.Run).WithBaseline(prior.Baseline())
	if o.Passed && o.Check != nil && !s.overridden(c) {
		d = d.WithBaseline(o.Check.Level)
	}
	if c.KeepsLastGood(o.Status()) {
		d = d.KeepingLastGood(rowsOf.Record)
	}
	return d
}

// plan only ever warns, a destroy guard aside: a destroy starts with an ordinary plan.
func (a assertion) plan(ctx context.Context, state, config tftypes.Value, private privateState) (planned tftypes.Value, replace bool, diags diag.Diagnostics) {
	s, prior, c := a.session(), a.Record(state).Decode(), a.Record(config).Decode()
	if replace, diags = s.planGuard(ctx, prior, c, private); config.IsNull() || diags.HasError() {
		return config, replace, diags
	}
	if problems := invalid(c); problems != nil {
		return config, replace, problems
	}
	edited := c.Edited(prior.Record)
	switch {
	case !edited && c.SkipsRecheck(prior.Status()):
		return state, false, diags
	case c.Guard && replace:
		return c.Draft().Guarding("").Value(), true, diags
	case c.Guard:
		return c.Draft().Guarding(prior.GuardedDatabase()).Value(), false, diags
	case !c.Known:
		return c.Draft().Unknown().Value(), replace, diags
	}
	o, fresh := s.refreshed.take(ctx, private)
	if edited || !fresh {
		o = s.run(ctx, c, prior.Baseline())
	}
	if errors.Is(o.Err, errUnknownDatabase) {
		return c.Draft().Unknown().Value(), replace, diags
	}
	now := o.Status()
	diags.Append(s.report(ctx, c, o, c.Response(now), phasePreview)...)
	switch c.Plan(gate.Situation{Prior: prior.Status(), PriorPolicy: prior.Policy, Edited: edited, Now: now, Overridden: s.overridden(c)}) {
	case gate.NoChange:
		return state, false, diags
	case gate.KnownAtPlan:
		d := c.Draft().With(o.Run).Unknown(tfmodel.BaselineCount, tfmodel.Polls)
		if c.Wait != nil {
			d = d.Unknown(tfmodel.Summary) // it may come to tell of the wait
		}
		return d.Value(), replace, diags
	case gate.LastGood:
		return c.Draft().Unknown().KeepingLastGood(prior.Record).Value(), replace, diags
	default:
		return c.Draft().Unknown().Value(), replace, diags
	}
}

// apply creates, updates or, with a null plan, destroys.
func (a assertion) apply(ctx context.Context, state, plan tftypes.Value) (tftypes.Value, diag.Diagnostics) {
	s, prior, c := a.session(), a.Record(state).Decode(), a.Record(plan).Decode()
	switch {
	case plan.IsNull() && prior.Guard:
		diags := s.guard(ctx, prior, prior.GuardedDatabase(), final)
		if diags.HasError() {
			return state, diags
		}
		return plan, diags
	case plan.IsNull():
		return plan, nil
	case c.Guard:
		return s.postGuard(c, state)
	}
	o := s.wait(ctx, c, prior.Baseline(), nil)
	diags := s.report(ctx, c, o, c.Response(o.Status()), final)
	// After a failure, the old arguments stay in state, so that the edit is planned again.
	if diags.HasError() && (c.Edited(prior.Record) || ctx.Err() != nil) {
		return state, diags
	}
	if diags.HasError() {
		return s.stateAfterRun(c, prior, prior, o).Value(), diags
	}
	d := s.stateAfterRun(c, prior, c, o)
	if broken := d.Differences(c.Record); broken != nil {
		return state, append(diags, changedSincePlan(c, broken))
	}
	return d.Value(), diags
}
