package tfmodel

import (
	"fmt"
	"maps"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/shopspring/decimal"

	"terraform-provider-rowcount/internal/gate"
)

// Status reads the results in a state.
func (g *Gate) Status() gate.Status {
	switch {
	case g.Values == nil:
		return gate.Absent
	case g.Values["passed"].IsNull():
		return gate.Pending
	case !g.Values["error"].IsNull():
		return gate.Errored
	case as[bool](g.Values["passed"]):
		return gate.Met
	}
	return gate.Unmet
}

// Baseline is baseline_count in a state, or nil.
func (g *Gate) Baseline() *decimal.Decimal {
	return (&reader{values: g.Values, problems: &Problems{}}).decimal("baseline_count")
}

// GuardedDatabase is guarded_database in a state or plan, or "".
func (g *Gate) GuardedDatabase() string { return as[string](g.Values["guarded_database"]) }

// Edited reports arguments that differ from those in a state, or may.
func (g *Gate) Edited(prior *Gate) bool {
	return prior.Values == nil || !maps.EqualFunc(g.arguments(), prior.arguments(), same)
}

// Triggered is Edited for triggers alone.
func (g *Gate) Triggered(prior *Gate) bool {
	a, b := g.Values["triggers"], prior.Values["triggers"]
	return !a.IsKnown() || !maps.EqualFunc(Fields(a), Fields(b), same)
}

// Fingerprint is the same for gates with the same arguments.
func (g *Gate) Fingerprint() string { return fmt.Sprint(g.arguments()) }

func (g *Gate) arguments() Object {
	arguments := maps.Clone(g.Values)
	maps.DeleteFunc(arguments, func(name string, _ tftypes.Value) bool { return g.isResult(name) })
	return arguments
}

// ReadState reads the JSON of a state that any version wrote. Attributes that were added since are null, and
// repeated blocks that were added since are empty, as they are in a configuration that does not write them.
func (d *Definition) ReadState(json []byte) (tftypes.Value, error) {
	stored := tfprotov6.RawState{JSON: json}
	state, err := stored.UnmarshalWithOpts(d.Type, tfprotov6.UnmarshalOpts{ValueFromJSONOpts: tftypes.ValueFromJSONOpts{IgnoreUndefinedAttributes: true}})
	if err != nil {
		return tftypes.Value{}, err
	}
	values := Fields(state)
	for name := range d.Blocks {
		if list, repeated := d.Type.AttributeTypes[name].(tftypes.List); repeated && values[name].IsNull() {
			values[name] = listOf(list.ElementType, nil)
		}
	}
	return tftypes.NewValue(d.Type, values), nil
}
