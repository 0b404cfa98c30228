package tfmodel

import (
	"maps"
	"slices"
	"strconv"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/shopspring/decimal"

	"terraform-provider-rowcount/internal/gate"
)

// Record is a configuration, plan or state, or the absence of one. It never changes.
type Record struct {
	*Definition
	values Object
	// wire is the record as Terraform sent it, or nil.
	wire *tfprotov6.DynamicValue
}

// Record opens a value of the definition's type, which may be null.
func (d *Definition) Record(raw tftypes.Value) Record {
	return Record{Definition: d, values: Fields(raw)}
}

// Exists is false for the state before a create, and for the plan of a destroy.
func (rec Record) Exists() bool { return rec.values != nil }

// Status reads the results in a state.
func (rec Record) Status() gate.Status {
	switch {
	case !rec.Exists():
		return gate.Absent
	case rec.values[passedResult].IsNull():
		return gate.Pending
	case !rec.values[errorResult].IsNull():
		return gate.Errored
	case as[bool](rec.values[passedResult]):
		return gate.Met
	}
	return gate.Unmet
}

// Baseline is baseline_count in a state, or nil.
func (rec Record) Baseline() *decimal.Decimal {
	r := reader{values: rec.values, problems: &Problems{}}
	return r.decimal(BaselineCount)
}

// WithBaseline is the same state with another baseline_count, unless that is nil.
func (rec Record) WithBaseline(baseline *decimal.Decimal) Record {
	if !rec.Exists() {
		return rec
	}
	return Draft{&Config{Record: rec}, maps.Clone(rec.values)}.WithBaseline(baseline).Record()
}

// GuardedDatabase is guarded_database in a state or plan. It is "" for anything but a destroy guard.
func (rec Record) GuardedDatabase() string { return as[string](rec.values[guardedDatabase]) }

// IsGuard reports a state or plan of a destroy guard that has recorded its database.
func (rec Record) IsGuard() bool { return rec.GuardedDatabase() != "" }

// MayCountTheSame reports a check of the same table or query as another, as far as that is known.
func (rec Record) MayCountTheSame(other Record) bool {
	return !slices.ContainsFunc([]string{"database", "schema", "table", "sql"}, func(name string) bool {
		return rec.values[name].IsKnown() && !same(rec.values[name], other.values[name])
	})
}

// Edited reports arguments that differ from those in a state, or may.
func (rec Record) Edited(prior Record) bool {
	return !prior.Exists() || slices.ContainsFunc(rec.argumentNames, func(name string) bool { return !same(rec.values[name], prior.values[name]) })
}

// Triggered is Edited for triggers alone.
func (rec Record) Triggered(prior Record) bool {
	now, before := rec.values["triggers"], prior.values["triggers"]
	return !now.IsKnown() || !maps.EqualFunc(Fields(now), Fields(before), same)
}

// Fingerprint is the same for gates of one kind with the same arguments. It holds their values, so it is for
// comparing and sorting, never for showing.
func (rec Record) Fingerprint() string {
	text := []byte(rec.Noun)
	for _, name := range rec.argumentNames {
		if v := rec.values[name]; !v.IsNull() {
			text = appendValue(append(text, name...), v)
		}
	}
	return string(text)
}

func appendValue(text []byte, v tftypes.Value) []byte {
	text = append(text, '(')
	switch {
	case !v.IsKnown():
		text = append(text, '?')
	case v.IsNull():
	case hasFields(v):
		fields := Fields(v)
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			text = appendValue(strconv.AppendQuote(text, name), fields[name])
		}
	case hasElements(v):
		for _, element := range as[[]tftypes.Value](v) {
			text = appendValue(text, element)
		}
	default:
		value, _ := scalar(v) // a number that is out of range has been refused
		text = strconv.AppendQuote(text, value.Text)
	}
	return append(text, ')')
}
