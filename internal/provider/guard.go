package provider

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-rowcount/internal/gate"
	"terraform-provider-rowcount/internal/tfmodel"
)

// planGuard checks a destroy guard whose end is being planned. It cannot leave that to the apply, where
// Terraform may destroy the database first and point the guard at its empty successor.
func (s *session) planGuard(ctx context.Context, state tfmodel.Record, c *tfmodel.Config, private *privateState) (replace bool, diags diag.Diagnostics) {
	prior := state.Decode()
	// Under -replace or replace_triggered_by, Terraform plans once as usual and again with no state. Only the
	// private state, which it passes on, tells that second plan from the creation of a new guard.
	noted := private.ReplacedGuard
	private.ReplacedGuard = ""

	switch {
	case !prior.Exists() && noted != "" && c.Guard:
		return false, s.guard(ctx, c, noted, phasePlan)
	case !prior.Guard:
		return false, nil
	case !c.Exists():
		return false, s.guard(ctx, prior, prior.GuardedDatabase(), phasePlan)
	case c.Triggered(prior.Record):
		return true, s.guard(ctx, prior, prior.GuardedDatabase(), phasePlan)
	}
	private.ReplacedGuard = prior.GuardedDatabase()
	if err := s.stillAt(prior, prior.GuardedDatabase()); errors.Is(err, errMoved) {
		diags = append(diags, guardMoved(prior, err))
	}
	return false, diags
}

var errMoved = errors.New("its connection has moved")

func (s *session) stillAt(c *tfmodel.Config, recorded string) error {
	databases, err := s.databases(c)
	if err == nil && databases[0].Location() != recorded {
		return fmt.Errorf("%w: it guards %s, but now leads to %s", errMoved, recorded, databases[0].Location())
	}
	return err
}

// guard runs a destroy guard against the database that it recorded.
func (s *session) guard(ctx context.Context, c *tfmodel.Config, recorded string, at phase) diag.Diagnostics {
	err := s.stillAt(c, recorded)
	if !c.Known {
		err = errors.New("its arguments are not known until the apply")
	}
	var o outcome
	switch {
	case err != nil:
		// The data has not been looked at, so on_error = "continue" must not wave the destroy through.
		o.Verdict = gate.Failure(c.Name, err)
		return s.report(ctx, c, o, c.OnUnmet, at)
	case at == phasePlan:
		o = s.run(ctx, c, nil)
	default:
		o = s.wait(ctx, c, nil, nil)
	}
	return s.report(ctx, c, o, c.Response(o.Status()), at)
}

func (s *session) destroy(ctx context.Context, prior tfmodel.Record, _ *privateState) diag.Diagnostics {
	if prior.GuardedDatabase() == "" {
		return nil
	}
	return s.guard(ctx, prior.Decode(), prior.GuardedDatabase(), phaseFinal)
}

// createOrUpdateGuard records which database a new guard stands before. An edit never moves it.
func (s *session) createOrUpdateGuard(c *tfmodel.Config, state tftypes.Value, _ *privateState) (tftypes.Value, diag.Diagnostics) {
	location := c.GuardedDatabase()
	if location == "" {
		databases, err := s.databases(c)
		if err != nil {
			return state, diag.Diagnostics{errorAt("Destroy guard has no database: "+c.Name, err)}
		}
		location = databases[0].Location()
	}
	return c.Draft().Guarding(location).Value(), nil
}
