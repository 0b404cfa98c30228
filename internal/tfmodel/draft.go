package tfmodel

import (
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/shopspring/decimal"

	"terraform-provider-rowcount/internal/engine"
)

// Draft is a plan or state in the making. Its methods change it, and return it for chaining.
type Draft struct {
	config *Config
	values Object
}

// Draft starts from the arguments, with every result null.
func (c *Config) Draft() Draft {
	d := Draft{c, maps.Clone(c.values)}
	for _, r := range c.results {
		d.values[r.name] = null(c.Type.AttributeTypes[r.name])
	}
	return d
}

// Record is the finished plan or state. The draft must not be changed after this.
func (d Draft) Record() Record { return Record{Definition: d.config.Definition, values: d.values} }

// With sets the results of a run.
func (d Draft) With(run Run) Draft {
	e := &encoding{Run: run, config: d.config}
	for _, r := range d.config.results {
		if r.encode != nil && r.isSet(d.config) && (run.Err == nil || r.setAfterError) {
			d.values[r.name] = r.encode(e)
		}
	}
	return d
}

// WithBaseline sets baseline_count, unless the baseline is nil.
func (d Draft) WithBaseline(baseline *decimal.Decimal) Draft {
	if baseline != nil {
		d.values[BaselineCount] = cell(engine.Numeric(baseline.String()), engine.Number)
	}
	return d
}

// Guarding sets guarded_database, to unknown if the location is "".
func (d Draft) Guarding(location string) Draft {
	if location == "" {
		return d.Unknown(guardedDatabase)
	}
	d.values[guardedDatabase] = str(location)
	return d
}

// Unknown leaves the named results to the apply, or all if none is named. Those that the arguments never set
// stay null.
func (d Draft) Unknown(names ...string) Draft {
	for _, r := range d.config.results {
		named := len(names) == 0 || slices.Contains(names, r.name)
		if named && (!d.config.Known || r.isSet(d.config)) {
			d.values[r.name] = tftypes.NewValue(d.config.Type.AttributeTypes[r.name], tftypes.UnknownValue)
		}
	}
	return d
}

// Keeping takes a result from another plan or state, if that has it.
func (d Draft) Keeping(from Record, name string) Draft {
	return d.keep(from, func(r result) bool { return r.name == name })
}

// KeepingLastGood is Keeping for rows and the other results that resources are built from.
func (d Draft) KeepingLastGood(from Record) Draft {
	return d.keep(from, func(r result) bool { return r.keptAsLastGood })
}

func (d Draft) keep(from Record, wanted func(result) bool) Draft {
	for _, r := range d.config.results {
		v := from.values[r.name]
		if wanted(r) && r.isSet(d.config) && v.IsKnown() && !v.IsNull() {
			d.values[r.name] = v
		}
	}
	return d
}

// Differences lists the results that are known in a plan or state, and are something else in the draft.
func (d Draft) Differences(from Record) (names []string) {
	for _, r := range d.config.results {
		if v := from.values[r.name]; v.IsKnown() && !same(v, d.values[r.name]) {
			names = append(names, r.name)
		}
	}
	slices.Sort(names)
	return names
}
