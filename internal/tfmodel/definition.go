package tfmodel

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Form is one of the four ways to write a gate.
type Form uint8

// The forms.
const (
	DataSource Form = iota
	Resource
	Ephemeral
	Action
)

// Attributes use the data source's types, which every other schema accepts too.
type Attributes = map[string]schema.Attribute

// Blocks are like Attributes.
type Blocks = map[string]schema.Block

// Definition is a check or a comparison in one form.
type Definition struct {
	Form Form
	// Noun is what messages call it.
	Noun       string
	Attributes Attributes
	Blocks     Blocks
	Type       tftypes.Object

	argumentNames []string
	results       []result
	// decode reads the arguments that are the check's or the comparison's own.
	decode func(*reader, *Config)
	recent recordCache
}

// Check defines a check in one of its four forms.
func Check(form Form) *Definition {
	d := &Definition{Form: form, Noun: "Check", decode: decodeCheck}
	if form == Resource || form == Action {
		d.Noun = "Assertion"
	}
	define(d, checkArguments, slices.Concat(gateArguments, guardArguments), slices.Concat(checkResults, assertionResults))
	return d
}

// Comparison defines a comparison as a data source or a resource.
func Comparison(form Form) *Definition {
	d := &Definition{Form: form, Noun: "Comparison", decode: decodeComparison}
	define(d, comparisonArguments, gateArguments, comparisonResults)
	return d
}

func define[Spec any](d *Definition, own args[Spec], common args[Config], results []result) {
	d.Attributes, d.Blocks = Attributes{}, Blocks{}
	own.addTo(d)
	common.addTo(d)
	for _, r := range slices.Concat(results, verdictResults) {
		if d.Form == Resource || d.Form != Action && !r.resourceOnly {
			d.Attributes[r.name] = r.kind(r.doc)
			d.results = append(d.results, r)
		}
	}
	d.Type = rawType(schema.Schema{Attributes: d.Attributes, Blocks: d.Blocks}.Type()).(tftypes.Object)
}

func rawType(t attr.Type) tftypes.Type { return t.TerraformType(context.Background()) }

// ReadState reads the JSON of a state that any version wrote. Attributes that were added since are null, and
// repeated blocks that were added since are empty, as they are in a configuration that does not write them.
func (d *Definition) ReadState(state []byte) (Record, error) {
	var stored map[string]json.RawMessage
	if err := json.Unmarshal(state, &stored); err != nil {
		return Record{}, fmt.Errorf("reading state: %w", err)
	}
	values := make(Object, len(d.Type.AttributeTypes))
	for name, t := range d.Type.AttributeTypes {
		value, err := d.readAttribute(name, t, stored[name])
		if err != nil {
			return Record{}, fmt.Errorf("reading %s from state: %w", name, err)
		}
		values[name] = value
	}
	return Record{Definition: d, values: values}, nil
}

// readAttribute spares null, which most attributes are, the SDK's slow decoder.
func (d *Definition) readAttribute(name string, t tftypes.Type, stored json.RawMessage) (tftypes.Value, error) {
	if stored != nil && string(stored) != "null" {
		options := tfprotov6.UnmarshalOpts{ValueFromJSONOpts: tftypes.ValueFromJSONOpts{IgnoreUndefinedAttributes: true}}
		return tfprotov6.RawState{JSON: stored}.UnmarshalWithOpts(t, options)
	}
	if list, isList := t.(tftypes.List); isList && d.Blocks[name] != nil {
		return listOf(list.ElementType, nil), nil
	}
	return null(t), nil
}
