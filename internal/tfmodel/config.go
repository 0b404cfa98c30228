package tfmodel

import (
	"terraform-provider-rowcount/internal/argument"
	"terraform-provider-rowcount/internal/check"
	"terraform-provider-rowcount/internal/compare"
	"terraform-provider-rowcount/internal/gate"
)

// Config is the decoded arguments of a check or a comparison.
type Config struct {
	Record
	gate.Policy
	Problems
	// Known says that every argument is. Until then, only Problems and Policy mean anything.
	Known bool
	// Name is what titles, reports and override_only call it.
	Name    string
	Message string
	Wait    *gate.Wait
	// Databases has one entry for a check, and the source and the target for a comparison.
	Databases []DatabaseKey

	// One of these is set.
	Check      *check.Spec
	Comparison *compare.Spec
}

// DatabaseKey is a key of the provider's databases, or "" for the default, and where it is written.
type DatabaseKey struct {
	Key string
	At  argument.Path
}

// Decode reads the arguments, and checks all that can be checked offline.
func (rec Record) Decode() *Config {
	c := &Config{Record: rec, Policy: gate.Policy{OnError: gate.Fail, Recheck: gate.Always}}
	r := &reader{values: rec.values, problems: &c.Problems}
	c.Known = r.known(rec.argumentNames...)
	c.EarlyResults = r.flag("include_rows") && r.absent("wait")
	gateArguments.read(r, c)
	guardArguments.read(r, c)
	rec.decode(r, c)
	if c.Check != nil {
		adaptToForm(c.Check, c.Form)
	}
	return c
}

// resourceMaxRows is low because the time that Terraform takes to plan a resource grows with the square of its rows.
const resourceMaxRows = 2000

func adaptToForm(s *check.Spec, form Form) {
	// What an ephemeral check reads may be a secret.
	s.HideValue = form == Ephemeral
	if form == Resource {
		s.DefaultMaxRows = resourceMaxRows
	}
}

// defaultOnUnmet fills in on_unmet if it is not written. It is told whether the user has written any expectation.
func (c *Config) defaultOnUnmet(r *reader, expects bool) {
	switch {
	case c.OnUnmet != "":
	case !r.known("on_unmet"):
		c.OnUnmet = gate.Continue // nothing is refused for what it may turn out to be
	case c.Form == Resource || c.Form == Action:
		c.OnUnmet = gate.Fail
	case expects:
		c.OnUnmet = gate.Warn
	default:
		c.OnUnmet = gate.Continue
	}
}

// UsesBaseline reports a check with max_drop_percent or max_growth_percent.
func (c *Config) UsesBaseline() bool { return c.Check != nil && c.Check.Drift != check.Drift{} }
