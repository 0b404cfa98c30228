package report

import "strconv"

// Identity tells one check or comparison from the others.
type Identity struct {
	// Name may be shared with others. Qualifier may tell them apart, and may be "".
	Name, Qualifier string
	// Key is the same only for the same arguments. It is never shown.
	Key string
}

// Qualified is the name with its qualifier.
func (id Identity) Qualified() string {
	if id.Qualifier == "" {
		return id.Name
	}
	return id.Name + " (" + id.Qualifier + ")"
}

// Labels hands out texts that differ from each other. The zero value is ready for use.
type Labels struct{ uses map[string]int }

// Taken reports a label that was handed out.
func (l *Labels) Taken(label string) bool { return l.uses[label] > 0 }

// Take gives the wanted label if it is free, and else adds a number to it.
func (l *Labels) Take(wanted string) string {
	if l.uses == nil {
		l.uses = map[string]int{}
	}
	l.uses[wanted]++
	if l.uses[wanted] == 1 {
		return wanted
	}
	return l.Take(wanted + " #" + strconv.Itoa(l.uses[wanted]))
}
