package gate

import "strings"

// Verdict is the conclusion of one run of a gate.
type Verdict struct {
	Passed  bool
	Summary string
	// Err is why the gate could not run.
	Err error
	// Evidence is for the message only; it may hold data, so it never reaches state.
	Evidence string
	Warnings []string
	// Parts are reported one by one. Passed, Summary and Evidence take them into account already.
	Parts []Part
}

// Part is a named piece of a verdict, such as one rule of a check.
type Part struct {
	Name     string
	Passed   bool
	Summary  string
	Evidence string
	// Response is Warn or Continue for a part that does not fail its gate, and empty for one that does.
	Response Response
}

// Failure is the verdict of a gate that could not run.
func Failure(name string, err error) Verdict {
	return Verdict{Err: err, Summary: name + " could not be checked: " + err.Error()}
}

// Headline is the first line of the summary.
func (v Verdict) Headline() string {
	headline, _, _ := strings.Cut(v.Summary, "\n")
	return headline
}

// Status says which of the three outcomes the verdict is.
func (v Verdict) Status() Status {
	switch {
	case v.Err != nil:
		return Errored
	case v.Passed:
		return Met
	}
	return Unmet
}

// annotate adds a note to the summary's first line.
func (v *Verdict) annotate(note string) {
	headline := v.Headline()
	v.Summary = headline + " (" + note + ")" + v.Summary[len(headline):]
}
