package tfmodel

import (
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-rowcount/internal/engine"
)

func (r *reader) variables() engine.Variables {
	if !r.given("variables") {
		return nil
	}
	if !hasFields(r.values["variables"]) {
		r.fail("variables", "variables must be an object, such as { status = \"paid\" }")
		return nil
	}
	variables := engine.Variables{}
	for name, v := range Fields(r.values["variables"]) {
		members := []tftypes.Value{v}
		if hasElements(v) && v.IsKnown() && !v.IsNull() {
			members = as[[]tftypes.Value](v)
		}
		variables[name] = make(engine.Variable, len(members))
		for i, member := range members {
			value, ok := scalar(member)
			if !ok {
				r.fail("variables", "variable %q must be a string, a finite number, a bool, null, or a list of those; jsonencode() makes a string of the rest", name)
				break
			}
			variables[name][i] = value
		}
	}
	return variables
}

// scalar stands a string in for an unknown, so that the rest can be checked.
func scalar(v tftypes.Value) (engine.Value, bool) {
	switch {
	case !v.IsKnown():
		return engine.String("unknown"), true
	case v.IsNull():
		return engine.Value{}, true
	case v.Type().Is(tftypes.String):
		return engine.String(as[string](v)), true
	case v.Type().Is(tftypes.Bool):
		return engine.Boolean(as[bool](v)), true
	case v.Type().Is(tftypes.Number):
		text := numberText(v)
		return engine.Numeric(text), text != ""
	}
	return engine.Value{}, false
}

func hasFields(v tftypes.Value) bool {
	switch v.Type().(type) {
	case tftypes.Object, tftypes.Map:
		return true
	}
	return false
}

func hasElements(v tftypes.Value) bool {
	switch v.Type().(type) {
	case tftypes.List, tftypes.Tuple, tftypes.Set:
		return true
	}
	return false
}
