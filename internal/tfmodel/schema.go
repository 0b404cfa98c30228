// Package tfmodel is the one definition of the arguments and results, and turns Terraform's values into ours
// and back. It works on raw values, because the framework's reflection costs more than a small query.
package tfmodel

import (
	"context"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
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

	decode func(*reader, *Gate)
}

func define(form Form, noun string, decode func(*reader, *Gate), blocks Blocks, groups ...Attributes) *Definition {
	d := &Definition{Form: form, Noun: noun, Attributes: Attributes{}, Blocks: blocks, decode: decode}
	d.Blocks["wait"] = waitBlock
	groups = append(groups, gateArguments, verdictResults)
	if form == Resource {
		groups = append(groups, lifeArguments)
	}
	for _, group := range groups {
		maps.Copy(d.Attributes, group)
	}
	if form == Action {
		maps.DeleteFunc(d.Attributes, func(_ string, a schema.Attribute) bool { return a.IsComputed() })
	}
	d.Type = schema.Schema{Attributes: d.Attributes, Blocks: d.Blocks}.Type().TerraformType(context.Background()).(tftypes.Object)
	return d
}

func (d *Definition) isResult(name string) bool {
	a, ok := d.Attributes[name]
	return ok && a.IsComputed()
}

func text(doc string) schema.Attribute {
	return schema.StringAttribute{Optional: true, MarkdownDescription: doc}
}

func requiredText(doc string) schema.Attribute {
	return schema.StringAttribute{Required: true, MarkdownDescription: doc}
}

func number(doc string) schema.Attribute {
	return schema.NumberAttribute{Optional: true, MarkdownDescription: doc}
}

func flag(doc string) schema.Attribute {
	return schema.BoolAttribute{Optional: true, MarkdownDescription: doc}
}

func texts(doc string) schema.Attribute {
	return schema.ListAttribute{Optional: true, ElementType: types.StringType, MarkdownDescription: doc}
}

func objectOf(attributes map[string]attr.Type) types.ObjectType {
	return types.ObjectType{AttrTypes: attributes}
}

func rawType(t attr.Type) tftypes.Type { return t.TerraformType(context.Background()) }
