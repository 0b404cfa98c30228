package provider

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-rowcount/internal/gate"
	"terraform-provider-rowcount/internal/tfmodel"
)

const guardedKey = "guarded"

// planGuard checks a destroy guard whose end is being planned. It cannot leave that to the apply, where
// Terraform may destroy the database first and point the guard at its empty successor.
func (s *session) planGuard(ctx context.Context, prior, g *tfmodel.Gate, private privateState) (replace bool, diags diag.Diagnostics) {
	// Under -replace or replace_triggered_by, Terraform plans once as usual and again with no state. Only the
	// private state, which it passes on, tells that second plan from the creation of a new guard.
	var noted string
	note, _ := private.GetKey(ctx, guardedKey)
	_ = json.Unmarshal(note, &noted) // there may be none
	private.SetKey(ctx, guardedKey, nil)

	switch {
	case prior.Values == nil && noted != "" && g.Guard:
		return false, s.guard(ctx, g, noted, planned)
	case !prior.Guard:
		return false, nil
	case g.Values == nil:
		return false, s.guard(ctx, prior, prior.GuardedDatabase(), planned)
	case g.Triggered(prior):
		return true, s.guard(ctx, prior, prior.GuardedDatabase(), planned)
	}
	note, _ = json.Marshal(prior.GuardedDatabase())
	private.SetKey(ctx, guardedKey, note)
	if err := s.stillAt(prior, prior.GuardedDatabase()); errors.Is(err, errMoved) {
		diags = append(diags, guardMoved(prior, err))
	}
	return false, diags
}

var errMoved = errors.New("its connection has moved")

func (s *session) stillAt(g *tfmodel.Gate, recorded string) error {
	databases, err := s.databases(g)
	if err == nil && databases[0].Location() != recorded {
		return fmt.Errorf("%w: it guards %s, but now leads to %s", errMoved, recorded, databases[0].Location())
	}
	return err
}

// guard runs a destroy guard against the database that it recorded.
func (s *session) guard(ctx context.Context, g *tfmodel.Gate, recorded string, at phase) diag.Diagnostics {
	err := s.stillAt(g, recorded)
	if !g.Known {
		err = errors.New("its arguments are not known until the apply")
	}
	var o outcome
	switch {
	case err != nil:
		// The data has not been looked at, so on_error = "continue" must not wave the destroy through.
		o.Verdict = gate.Failure(g.Name, err)
		return s.conclude(ctx, g, o, g.OnUnmet, at)
	case at == planned:
		o = s.run(ctx, g, nil)
	default:
		o = s.wait(ctx, g, nil, nil)
	}
	return s.conclude(ctx, g, o, g.Response(o.Status()), at)
}

// postGuard records which database a new guard stands before. An edit never moves it.
func (s *session) postGuard(g *tfmodel.Gate, state tftypes.Value) (tftypes.Value, diag.Diagnostics) {
	location := g.GuardedDatabase()
	if location == "" {
		databases, err := s.databases(g)
		if err != nil {
			return state, diag.Diagnostics{errorAt("Destroy guard has no database: "+g.Name, err)}
		}
		location = databases[0].Location()
	}
	return g.Draft().Guarding(location).Value(), nil
}
