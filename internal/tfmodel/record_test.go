package tfmodel

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-rowcount/internal/gate"
)

func TestStatus(t *testing.T) {
	assert.Equal(t, gate.Absent, Record{}.Status())
	for state, want := range map[string]gate.Status{
		`{}`: gate.Pending, `{"passed": true}`: gate.Met, `{"passed": false}`: gate.Unmet, `{"passed": false, "error": "down"}`: gate.Errored,
	} {
		assert.Equal(t, want, assertion(t, state).Status(), state)
	}
}

func TestOnlyArgumentsCountAsAnEdit(t *testing.T) {
	prior := assertion(t, `{"table": "t", "at_least": 1, "group_by": ["a", "b"], "row_count": 5, "removed_since": 1}`).Record
	for config, edited := range map[string]bool{
		`{"table": "t", "at_least": 1.0, "group_by": ["a", "b"], "split": []}`:          false,
		`{"table": "t", "at_most": 1, "group_by": ["a", "b"]}`:                          true,
		`{"table": "t", "at_least": 1, "group_by": ["ab"]}`:                             true,
		`{"table": "t", "at_least": 1, "group_by": ["a", "b"], "wait": {}}`:             true,
		`{"table": "t", "at_least": 1, "group_by": ["a", "b"], "triggers": {"a": "1"}}`: true,
	} {
		c := assertion(t, config)
		assert.Equal(t, edited, c.Edited(prior), config)
		assert.Equal(t, edited, c.Fingerprint() != prior.Fingerprint(), config)
	}
}

func TestOnUnmetDefaultsByForm(t *testing.T) {
	for _, tc := range []struct {
		form   Form
		config string
		want   gate.Response
	}{
		{Resource, `{"table": "t"}`, gate.Fail},
		{Action, `{"table": "t"}`, gate.Fail},
		{DataSource, `{"table": "t"}`, gate.Continue},
		{DataSource, `{"table": "t", "wait": {}}`, gate.Warn},
		{Ephemeral, `{"table": "t", "at_least": 1}`, gate.Warn},
		{DataSource, `{"table": "t", "on_unmet": " FAIL"}`, gate.Fail},
	} {
		assert.Equal(t, tc.want, record(t, Check(tc.form), tc.config).Decode().OnUnmet, "%+v", tc)
	}
}

func TestADraftLeavesUnknownOnlyWhatTheArgumentsSet(t *testing.T) {
	unknownResults := func(c *Config) (names []string) {
		for name, v := range c.Draft().Unknown().values {
			if !v.IsKnown() && c.Attributes[name].IsComputed() {
				names = append(names, name)
			}
		}
		return names
	}
	c := assertion(t, `{"table": "t", "group_by": ["a"]}`)
	assert.ElementsMatch(t, []string{"row_count", "groups", "baseline_count", "passed", "summary", "error"}, unknownResults(c))
	c.values["value_column"] = unknown
	assert.Len(t, unknownResults(c.Decode()), len(c.results))
}

func TestAFailureKeepsOnlyTheLastGoodResults(t *testing.T) {
	c := assertion(t, `{"table": "t", "split": [{"name": "a"}], "counts": {"a": 2}, "row_count": 2, "passed": true}`)
	failed := c.Draft().With(Run{Verdict: gate.Failure("t", errors.New("down"))}).KeepingLastGood(c.Record)
	assert.Equal(t, []string{"error", "passed", "row_count", "summary"}, failed.Differences(c.Record))
}
