package provider

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-rowcount/internal/tfmodel"
)

// A destroy guard is checked while its end is planned, and again when that is applied. The apply alone would not
// do: Terraform may destroy the database first, and point the guard at its empty successor. For the same reason,
// a guard that stays fails any plan in which its connection stops leading to the database that it recorded.

// errGuardLost is a guard's connection that may no longer lead to the database that it recorded.
var errGuardLost = errors.New("the guard cannot see its database")

// planGuard checks the guard that a plan is about, if there is one. Its replacement is up to its triggers.
func (s *session) planGuard(ctx context.Context, prior tfmodel.Record, c *tfmodel.Config, private *privateState) (replace bool, diags diag.Diagnostics) {
	if !prior.Exists() {
		return false, s.checkPredecessors(ctx, c, private)
	}
	if !prior.IsGuard() {
		return false, nil
	}
	key := s.guards.markSeen(prior)
	if !c.Exists() || c.Triggered(prior) {
		return c.Exists(), s.checkGuard(ctx, prior.Decode(), private, phasePlan)
	}
	private.ReplacedGuard = key
	if c.Known && !c.Guard {
		return false, nil // it is being retired
	}
	staying := c
	if !c.Known {
		staying = prior.Decode()
	}
	if err := s.stillGuards(staying, prior, private); err != nil {
		return false, s.reportGuard(ctx, staying, failedOutcome(staying, err), phasePlan)
	}
	return false, nil
}

// checkPredecessors checks the guard, if any, whose replacement Terraform plans as the creation of c.
func (s *session) checkPredecessors(ctx context.Context, c *tfmodel.Config, private *privateState) (diags diag.Diagnostics) {
	if replaced, found := s.guards.find(private.ReplacedGuard); found {
		return s.checkGuard(ctx, replaced.Decode(), private, phasePlan)
	}
	if !c.Guard {
		return nil
	}
	noPrivate := &privateState{}
	unrelated := func(candidate *registeredGuard) bool {
		old := candidate.state.Decode()
		return !c.MayCountTheSame(old.Record) && s.stillGuards(old, old.Record, noPrivate) == nil
	}
	for _, tainted := range stayUnseen(ctx, slices.DeleteFunc(s.guards.unseen(), unrelated)) {
		diags.Append(s.checkGuard(ctx, tainted.state.Decode(), noPrivate, phasePlan)...)
	}
	return diags
}

// stillGuards tells whether c's connection leads to the database that a guard's state recorded.
func (s *session) stillGuards(c *tfmodel.Config, state tfmodel.Record, private *privateState) error {
	recorded := state.GuardedDatabase()
	now, err := s.locate(c.Databases[0].Key)
	if err != nil {
		return fmt.Errorf("%w, %s: %w", errGuardLost, recorded, err)
	}
	// Before private state held the location, guarded_database was written without the search path.
	same := recorded == now.String() || recorded == now.address
	if len(private.Locations) > 0 {
		recorded = private.Locations[0]
		same = recorded == now.String()
	}
	if !same {
		return fmt.Errorf("%w, %s: its connection has moved, and now leads to %s", errGuardLost, recorded, now)
	}
	return nil
}

// recordGuardLocation completes the private state of a guard that was created without it.
func (s *session) recordGuardLocation(guard *tfmodel.Config, private *privateState) {
	now, err := s.locate(guard.Databases[0].Key)
	if err == nil && s.stillGuards(guard, guard.Record, private) == nil {
		private.Locations = []string{now.String()}
	}
}

// checkGuard runs a guard, as it is in state, against the database that it recorded.
func (s *session) checkGuard(ctx context.Context, guard *tfmodel.Config, private *privateState, at phase) diag.Diagnostics {
	var o outcome
	switch err := s.stillGuards(guard, guard.Record, private); {
	case err != nil:
		o = failedOutcome(guard, err)
	case at == phasePlan:
		o = s.run(ctx, guard, nil)
	default:
		o = s.wait(ctx, guard, nil, nil)
	}
	return s.reportGuard(ctx, guard, o, at)
}

func (s *session) reportGuard(ctx context.Context, guard *tfmodel.Config, o outcome, at phase) diag.Diagnostics {
	return s.report(ctx, guard, o, guard.Response(o.Status()), at)
}

// destroy needs no database, unless the resource is a guard.
func (s *session) destroy(ctx context.Context, prior tfmodel.Record, private *privateState) diag.Diagnostics {
	if !prior.IsGuard() {
		return nil
	}
	s.guards.markSeen(prior)
	return s.checkGuard(ctx, prior.Decode(), private, phaseFinal)
}

// createOrUpdateGuard records which database a new guard stands before. An edit never moves it.
func (s *session) createOrUpdateGuard(c *tfmodel.Config, state tfmodel.Record, private *privateState) (tfmodel.Record, diag.Diagnostics) {
	if c.IsGuard() {
		return c.Draft().Guarding(c.GuardedDatabase()).Record(), nil
	}
	database := c.Databases[0]
	now, err := s.locate(database.Key)
	if err != nil {
		return state, diag.Diagnostics{errorAt("Destroy guard has no database: "+c.Name, database.At.Wrap(err))}
	}
	*private = privateState{Locations: []string{now.String()}}
	return c.Draft().Guarding(now.String()).Record(), nil
}
