// Package gate holds what checks and comparisons have in common, both of which it calls a gate: the verdict of
// a run, the policy that says what follows from a verdict at refresh, plan and apply, and waiting. It imports no
// other package of the provider.
package gate

// Response is what to do about a gate that is unmet or could not run.
type Response string

// The values of on_unmet and on_error.
const (
	Fail     Response = "fail"
	Warn     Response = "warn"
	Continue Response = "continue"
)

// Stricter is the response that lets less through.
func Stricter(a, b Response) Response {
	if a == Fail || b == Continue {
		return a
	}
	return b
}

// Recheck says when a resource that has passed runs again.
type Recheck string

// The values of recheck.
const (
	Always     Recheck = "always"
	OnChange   Recheck = "on_change"
	EveryApply Recheck = "every_apply"
)

// Status is the outcome of a gate, now or in state.
type Status uint8

// The statuses.
const (
	Absent  Status = iota // not in state
	Pending               // in state, but its database was not known at the last refresh
	Met
	Unmet
	Errored
)

// Policy is the arguments that say how a gate behaves, as against what it measures.
type Policy struct {
	OnUnmet, OnError Response
	Recheck          Recheck
	EarlyResults     bool // results_at = "plan"
	Guard            bool // when = "destroy"
}

// Response is Continue for a gate that is met.
func (p Policy) Response(s Status) Response {
	switch s {
	case Met:
		return Continue
	case Unmet:
		return p.OnUnmet
	case Errored:
		if p.Guard {
			// The data has not been looked at, so on_error must not wave the destroy through.
			return Stricter(p.OnError, p.OnUnmet)
		}
		return p.OnError
	default:
		return Fail
	}
}

// FailsApply reports a status that dependents must not be applied on.
func (p Policy) FailsApply(s Status) bool { return p.Response(s) == Fail }

// SkipsRecheck reports an assertion that does not run unless it is edited.
func (p Policy) SkipsRecheck(prior Status) bool {
	return p.Recheck == OnChange && prior == Met
}

// KeepsLastGood reports that rows and the like stay as they were. Terraform would otherwise delete what was
// built from them, and do so before the assertion gets to fail.
func (p Policy) KeepsLastGood(s Status) bool { return p.EarlyResults && s != Absent && p.FailsApply(s) }

// Situation is what a plan knows after running the assertion.
type Situation struct {
	Prior       Status
	PriorPolicy Policy
	Edited      bool
	Now         Status
	Overridden  bool
	// OwesPolls is a wait for several polls that may have been planned because of a failure that is not in state.
	OwesPolls bool
}

// Plan is what a plan says of an assertion's results.
type Plan uint8

// The plans. All but NoChange run the assertion again at apply.
const (
	NoChange    Plan = iota
	Unknown          // until the apply
	KnownAtPlan      // known now
	LastGood         // rows and the like from state, the rest unknown
)

// Plan decides. Apply asks again, and if the answer were NoChange then, dependents would get the failure in
// state; so a prior failure plans an update even when the assertion is met by now.
func (p Policy) Plan(s Situation) Plan {
	switch {
	case p.Recheck != EveryApply && !s.Edited && !s.OwesPolls && s.Now == s.Prior && !p.FailsApply(s.Prior):
		return NoChange
	case !p.EarlyResults:
		return Unknown
	case p.FailsApply(s.Now) && (s.Prior == Met || s.PriorPolicy.KeepsLastGood(s.Prior)):
		return LastGood
	case s.Now == Errored, p.FailsApply(s.Now) && !s.Overridden:
		return Unknown
	}
	return KnownAtPlan
}
