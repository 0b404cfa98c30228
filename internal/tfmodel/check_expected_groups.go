package tfmodel

import (
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-rowcount/internal/check"
	"terraform-provider-rowcount/internal/engine"
)

const expectedGroups = "expected_groups"

// expectedGroupsArg must follow group_by, whose columns it reads the keys by.
var expectedGroupsArg = arg[check.Spec]{
	name: expectedGroups,
	attribute: dynamicAttribute("Keys of `group_by` that must be there: values such as `[\"eu\", \"us\"]` for one column, or objects such as " +
		"`[{ day = \"2024-03-01\", region = \"eu\" }]`. A key that no row has is a group of 0 rows. Default: none, so only groups that have rows are judged."),
	read: readExpectedGroups,
}

func readExpectedGroups(r *reader, s *check.Spec) {
	list := r.values[expectedGroups]
	switch {
	case r.absent("group_by"):
		r.fail(expectedGroups, "expected_groups lists keys of group_by, so it needs group_by")
	case !r.known("group_by", expectedGroups):
	case !hasElements(list):
		r.fail(expectedGroups, `expected_groups must be a list of keys, such as ["eu", "us"]`)
	case len(as[[]tftypes.Value](list)) == 0:
		r.fail(expectedGroups, "expected_groups is an empty list, which is usually a variable that was not filled in")
	default:
		for i, element := range as[[]tftypes.Value](list) {
			key, ok := expectedKey(element, s.GroupBy)
			if !ok {
				r.fail(expectedGroups, "key %d of expected_groups must be %s", i+1, keyShape(s.GroupBy))
				return
			}
			s.ExpectedGroups = append(s.ExpectedGroups, key)
		}
	}
}

func expectedKey(element tftypes.Value, columns []string) ([]engine.Value, bool) {
	if element.IsNull() || !hasFields(element) {
		v, ok := scalar(element)
		return []engine.Value{v}, ok && len(columns) == 1
	}
	fields := Fields(element)
	key := make([]engine.Value, len(columns))
	for i, column := range columns {
		field, present := fields[column]
		if !present {
			return nil, false
		}
		v, ok := scalar(field)
		if !ok {
			return nil, false
		}
		key[i] = v
	}
	return key, len(fields) == len(columns)
}

func keyShape(columns []string) string {
	object := "an object { " + strings.Join(columns, " = ..., ") + " = ... } of strings, numbers, bools or nulls, to match group_by"
	if len(columns) == 1 {
		return "one value, or " + object
	}
	return object
}

// validateGroupLimits refuses a gate on groups that no group could fail.
func validateGroupLimits(r *reader, s *check.Spec) {
	if s.FailsApply && s.GroupBy != nil && r.absent(expectedGroups) && limitsKnown(r) && len(s.Limits) > 0 && s.Limits.MetByAnyRows() {
		r.fail(s.Limits[0].Argument, "a group with no rows is not in a GROUP BY, so every group has %s and none could fail; "+
			"list the keys that must have rows in expected_groups", s.Limits)
	}
}
