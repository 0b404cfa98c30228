package gate

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestPlan(t *testing.T) {
	late := Policy{OnUnmet: Fail, OnError: Fail}
	early := Policy{OnUnmet: Fail, OnError: Fail, EarlyResults: true}
	warns := Policy{OnUnmet: Warn, OnError: Warn, EarlyResults: true}
	every := Policy{OnUnmet: Fail, OnError: Fail, Recheck: EveryApply}
	for name, tc := range map[string]struct {
		Policy
		Situation
		want Plan
	}{
		"new":                            {late, Situation{Edited: true, Now: Met}, Unknown},
		"still met":                      {late, Situation{Prior: Met, Now: Met}, NoChange},
		"still met, at every apply":      {every, Situation{Prior: Met, Now: Met}, Unknown},
		"still met, but polls are owed":  {late, Situation{Prior: Met, Now: Met, OwesPolls: true}, Unknown},
		"no longer met":                  {late, Situation{Prior: Met, Now: Unmet}, Unknown},
		"mended since the refresh":       {late, Situation{Prior: Unmet, Now: Met}, Unknown},
		"database was unknown":           {warns, Situation{Prior: Pending, Now: Met}, KnownAtPlan},
		"settled warning":                {warns, Situation{Prior: Unmet, Now: Unmet}, NoChange},
		"state says passed, wrongly":     {warns, Situation{Prior: Met, Now: Unmet}, KnownAtPlan},
		"new with rows":                  {early, Situation{Edited: true, Now: Met}, KnownAtPlan},
		"new and unmet":                  {early, Situation{Edited: true, Now: Unmet}, Unknown},
		"new, unmet and overridden":      {early, Situation{Edited: true, Now: Unmet, Overridden: true}, KnownAtPlan},
		"emptied":                        {early, Situation{Prior: Unmet, PriorPolicy: early, Now: Unmet}, LastGood},
		"edited and unreachable":         {early, Situation{Prior: Met, Edited: true, Now: Errored}, LastGood},
		"state holds a failure's rows":   {early, Situation{Prior: Unmet, PriorPolicy: warns, Edited: true, Now: Unmet}, Unknown},
		"an error is not a list of none": {warns, Situation{Edited: true, Now: Errored}, Unknown},
	} {
		assert.Equal(t, tc.want, tc.Plan(tc.Situation), name)
	}
}

func TestAGuardThatCannotRunIsAtLeastUnmet(t *testing.T) {
	for _, tc := range []struct{ onUnmet, onError, want Response }{
		{Fail, Continue, Fail}, {Fail, Warn, Fail}, {Warn, Fail, Fail}, {Warn, Continue, Warn}, {Continue, Warn, Warn}, {Continue, Continue, Continue},
	} {
		assert.Equal(t, tc.want, Policy{Guard: true, OnUnmet: tc.onUnmet, OnError: tc.onError}.Response(Errored), "%+v", tc)
		assert.Equal(t, tc.onError, Policy{OnUnmet: tc.onUnmet, OnError: tc.onError}.Response(Errored), "%+v", tc)
	}
}
