package tfmodel

import (
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/shopspring/decimal"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/gate"
)

// Result is one run of a gate.
type Result struct {
	gate.Verdict
	RowCount *int64
	Level    *decimal.Decimal // what a baseline would become
	Polls    []Poll

	measured func() Object
}

// Poll is one attempt of a wait.
type Poll struct {
	RowCount *int64
	Passed   bool
}

// builtFrom are the results that other resources are made of.
var builtFrom = []string{"rows", "columns", "split_rows", "value", "groups", "counts", "report"}

// Draft is a plan or state in the making.
type Draft struct {
	gate   *Gate
	values Object
}

// Draft starts from the gate's arguments, with every result null.
func (g *Gate) Draft() Draft {
	d := Draft{g, maps.Clone(g.Values)}
	for name := range d.values {
		if g.isResult(name) {
			d.values[name] = tftypes.NewValue(g.Type.AttributeTypes[name], nil)
		}
	}
	return d
}

// Value is the finished object.
func (d Draft) Value() tftypes.Value { return tftypes.NewValue(d.gate.Type, d.values) }

// set ignores a result that this form does not have.
func (d Draft) set(name string, v tftypes.Value) Draft {
	if d.gate.isResult(name) {
		d.values[name] = v
	}
	return d
}

// With sets the results of a run.
func (d Draft) With(r Result) Draft {
	if r.Err != nil {
		d.set("error", str(r.Err.Error()))
	} else {
		for name, v := range r.measured() {
			d.set(name, v)
		}
	}
	if r.Polls != nil {
		d.set("polls", encodePolls(r.Polls))
	}
	return d.set("passed", boolean(r.Passed)).set("summary", str(r.Summary))
}

// WithBaseline sets baseline_count.
func (d Draft) WithBaseline(level *decimal.Decimal) Draft {
	if level == nil {
		return d
	}
	return d.set("baseline_count", cell(engine.Numeric(level.String()), engine.Number))
}

// Guarding sets guarded_database, to unknown if the location is "".
func (d Draft) Guarding(location string) Draft {
	if location == "" {
		return d.set("guarded_database", tftypes.NewValue(tftypes.String, tftypes.UnknownValue))
	}
	return d.set("guarded_database", str(location))
}

// Unknown leaves the named results to the apply, or all if none is named. Those that the arguments never set
// stay null.
func (d Draft) Unknown(names ...string) Draft {
	for name, t := range d.gate.Type.AttributeTypes {
		if (len(names) == 0 || slices.Contains(names, name)) && (!d.gate.Known || !d.gate.unused[name]) {
			d.set(name, tftypes.NewValue(t, tftypes.UnknownValue))
		}
	}
	return d
}

// Keeping takes the named results from another plan or state, where that has them.
func (d Draft) Keeping(from *Gate, names ...string) Draft {
	for _, name := range names {
		if v := from.Values[name]; !d.gate.unused[name] && v.IsKnown() && !v.IsNull() {
			d.set(name, v)
		}
	}
	return d
}

// KeepingRows is Keeping for rows and the like.
func (d Draft) KeepingRows(from *Gate) Draft { return d.Keeping(from, builtFrom...) }

// ChangedSincePlan lists the results that a plan promised and the draft does not have.
func (d Draft) ChangedSincePlan(plan *Gate) (names []string) {
	for _, name := range slices.Sorted(maps.Keys(plan.Values)) {
		if v := plan.Values[name]; plan.isResult(name) && v.IsKnown() && !same(v, d.values[name]) {
			names = append(names, name)
		}
	}
	return names
}
