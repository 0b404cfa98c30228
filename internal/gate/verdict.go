package gate

// Verdict is what any gate comes to.
type Verdict struct {
	Passed  bool
	Summary string
	Err     error
	// Evidence is for the message only; it may hold data, so it never reaches state.
	Evidence string
	Warnings []string
}

// Failure is the verdict of a gate that could not run.
func Failure(name string, err error) Verdict {
	return Verdict{Err: err, Summary: name + " could not be checked: " + err.Error()}
}
