// Package gate decides what an assertion does at refresh, plan and apply. It runs nothing itself.
package gate

// Response is what to do about a gate that is unmet or could not run.
type Response string

// The values of on_unmet and on_error.
const (
	Fail     Response = "fail"
	Warn     Response = "warn"
	Continue Response = "continue"
)

// Standing is where a gate stands, now or in state.
type Standing uint8

// The standings.
const (
	Absent  Standing = iota // not in state
	Pending                 // in state, but its database was not known at the last refresh
	Met
	Unmet
	Errored
)

// StandingOf reads a verdict.
func StandingOf(v Verdict) Standing {
	switch {
	case v.Err != nil:
		return Errored
	case v.Passed:
		return Met
	}
	return Unmet
}

// Policy is the arguments that say how a gate behaves, as against what it measures.
type Policy struct {
	OnUnmet, OnError Response
	OnChange         bool // recheck = "on_change"
	EarlyResults     bool // results_at = "plan"
	Guard            bool // when = "destroy"
}

// Response is Continue for a gate that is met.
func (p Policy) Response(s Standing) Response {
	switch s {
	case Met:
		return Continue
	case Unmet:
		return p.OnUnmet
	case Errored:
		return p.OnError
	default:
		return Fail
	}
}

// Blocks reports a standing that dependents must not be applied on.
func (p Policy) Blocks(s Standing) bool { return p.Response(s) == Fail }

// Rests reports an assertion that does not run unless it is edited.
func (p Policy) Rests(prior Standing) bool { return p.Guard || p.OnChange && prior == Met }

// KeepsLastGood reports that rows and the like stay as they were. Terraform would otherwise delete what was
// built from them, and do so before the assertion gets to fail.
func (p Policy) KeepsLastGood(s Standing) bool { return p.EarlyResults && s != Absent && p.Blocks(s) }

// Situation is what a plan knows after running the assertion.
type Situation struct {
	Prior       Standing
	PriorPolicy Policy
	Edited      bool
	Now         Standing
	Overridden  bool
}

// Plan is what a plan says of an assertion's results.
type Plan uint8

// The plans. All but NoChange run the assertion again at apply.
const (
	NoChange  Plan = iota
	Unknown        // until the apply
	AsTheyAre      // known now
	LastGood       // rows and the like from state, the rest unknown
)

// Plan decides. Apply asks again, and if the answer were NoChange then, dependents would get the failure in
// state; so a prior failure plans an update even when the assertion is met by now.
func (p Policy) Plan(s Situation) Plan {
	switch {
	case !s.Edited && s.Now == s.Prior && !p.Blocks(s.Prior):
		return NoChange
	case !p.EarlyResults:
		return Unknown
	case p.Blocks(s.Now) && (s.Prior == Met || s.PriorPolicy.KeepsLastGood(s.Prior)):
		return LastGood
	case s.Now == Errored, p.Blocks(s.Now) && !s.Overridden:
		return Unknown
	}
	return AsTheyAre
}
