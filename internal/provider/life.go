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
	s, g := a.session(), a.Decode(state)
	if g.SkipsRecheck(g.Status()) {
		return state, nil
	}
	o := s.run(ctx, g, g.Baseline())
	switch {
	case ctx.Err() != nil:
		return state, interrupted(g)
	case errors.Is(o.Err, errUnknownDatabase):
		// With no verdict in state, the update stays planned when the apply finds the new database in order.
		return g.Draft().KeepingRows(g).WithBaseline(g.Baseline()).Value(), nil
	}
	s.refreshed.leave(ctx, private, o)
	return s.stateAfterRun(g, g, g, o).Keeping(g, "polls").Value(), nil
}

// stateAfterRun is the state after a run. Rows that must outlast a failure come from rowsOf.
func (s *session) stateAfterRun(g, prior, rowsOf *tfmodel.Gate, o outcome) tfmodel.Draft {
	d := g.Draft().With(o.Result).WithBaseline(prior.Baseline())
	if o.Passed && !s.overridden() {
		d = d.WithBaseline(o.Level)
	}
	if g.KeepsLastGood(o.Status()) {
		d = d.KeepingRows(rowsOf)
	}
	return d
}

// plan only ever warns, a destroy guard aside: a destroy starts with an ordinary plan.
func (a assertion) plan(ctx context.Context, state, config tftypes.Value, private privateState) (planned tftypes.Value, replace bool, diags diag.Diagnostics) {
	s, prior, g := a.session(), a.Decode(state), a.Decode(config)
	if replace, diags = s.planGuard(ctx, prior, g, private); config.IsNull() || diags.HasError() {
		return config, replace, diags
	}
	if problems := invalid(g); problems != nil {
		return config, replace, problems
	}
	edited := g.Edited(prior)
	switch {
	case !edited && g.SkipsRecheck(prior.Status()):
		return state, false, diags
	case g.Guard && replace:
		return g.Draft().Guarding("").Value(), true, diags
	case g.Guard:
		return g.Draft().Guarding(prior.GuardedDatabase()).Value(), false, diags
	case !g.Known:
		return g.Draft().Unknown().Value(), replace, diags
	}
	o, fresh := s.refreshed.take(ctx, private)
	if edited || !fresh {
		o = s.run(ctx, g, prior.Baseline())
	}
	if errors.Is(o.Err, errUnknownDatabase) {
		return g.Draft().Unknown().Value(), replace, diags
	}
	now := o.Status()
	diags.Append(s.conclude(ctx, g, o, g.Response(now), phasePreview)...)
	switch g.Plan(gate.Situation{Prior: prior.Status(), PriorPolicy: prior.Policy, Edited: edited, Now: now, Overridden: s.overridden()}) {
	case gate.NoChange:
		return state, false, diags
	case gate.KnownAtPlan:
		d := g.Draft().With(o.Result).Unknown("baseline_count", "polls")
		if g.Wait != nil {
			d = d.Unknown("summary") // it may come to tell of the wait
		}
		return d.Value(), replace, diags
	case gate.LastGood:
		return g.Draft().Unknown().KeepingRows(prior).Value(), replace, diags
	default:
		return g.Draft().Unknown().Value(), replace, diags
	}
}

// apply creates, updates or, with a null plan, destroys.
func (a assertion) apply(ctx context.Context, state, plan tftypes.Value) (tftypes.Value, diag.Diagnostics) {
	s, prior, g := a.session(), a.Decode(state), a.Decode(plan)
	switch {
	case plan.IsNull() && prior.Guard:
		diags := s.guard(ctx, prior, prior.GuardedDatabase(), final)
		if diags.HasError() {
			return state, diags
		}
		return plan, diags
	case plan.IsNull():
		return plan, nil
	case g.Guard:
		return s.postGuard(g, state)
	}
	o := s.wait(ctx, g, prior.Baseline(), nil)
	diags := s.conclude(ctx, g, o, g.Response(o.Status()), final)
	// After a failure, the old arguments stay in state, so that the edit is planned again.
	if diags.HasError() && (g.Edited(prior) || ctx.Err() != nil) {
		return state, diags
	}
	if diags.HasError() {
		return s.stateAfterRun(g, prior, prior, o).Value(), diags
	}
	d := s.stateAfterRun(g, prior, g, o)
	if broken := d.ChangedSincePlan(g); broken != nil {
		return state, append(diags, changedSincePlan(g, broken))
	}
	return d.Value(), diags
}
