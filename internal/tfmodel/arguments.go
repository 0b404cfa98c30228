package tfmodel

import (
	"time"

	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/shopspring/decimal"
)

// arg declares an argument or a block whose value is stored in a T.
type arg[T any] struct {
	name string
	// One of attribute and block is set.
	attribute    schema.Attribute
	block        schema.Block
	resourceOnly bool
	// read is not called for null, so a default is whatever the T starts with.
	read func(*reader, *T)
}

// args are read in order, so one may use what an earlier one stored.
type args[T any] []arg[T]

func (list args[T]) read(r *reader, into *T) {
	for _, a := range list {
		if !r.values[a.name].IsNull() {
			a.read(r, into)
		}
	}
}

func (list args[T]) addTo(d *Definition) {
	for _, a := range list {
		if a.resourceOnly && d.Form != Resource {
			continue
		}
		d.argumentNames = append(d.argumentNames, a.name)
		if a.block != nil {
			d.Blocks[a.name] = a.block
		} else {
			d.Attributes[a.name] = a.attribute
		}
	}
}

// attributes is the schema of the inside of a block.
func (list args[T]) attributes() Attributes {
	attributes := Attributes{}
	for _, a := range list {
		attributes[a.name] = a.attribute
	}
	return attributes
}

// onResource leaves the argument out of the other forms.
func (a arg[T]) onResource() arg[T] {
	a.resourceOnly = true
	return a
}

// newArg declares an attribute that get reads and set stores. A value that is not known yet is not stored.
func newArg[T, V any](name string, attribute schema.Attribute, get func(*reader, string) V, set func(*T, V)) arg[T] {
	return arg[T]{name: name, attribute: attribute, read: func(r *reader, into *T) {
		if r.given(name) {
			set(into, get(r, name))
		}
	}}
}

// textArg refuses the empty string.
func textArg[T any](name, doc string, set func(*T, string)) arg[T] {
	return newArg(name, stringAttribute(doc), (*reader).text, set)
}

func requiredTextArg[T any](name, doc string, set func(*T, string)) arg[T] {
	return newArg(name, requiredStringAttribute(doc), (*reader).text, set)
}

func enumArg[T any, V ~string](name, doc string, choices []V, set func(*T, V)) arg[T] {
	return arg[T]{name: name, attribute: stringAttribute(doc), read: func(r *reader, into *T) {
		if choice := enum(r, name, choices); choice != "" {
			set(into, choice)
		}
	}}
}

func boolArg[T any](name, doc string, set func(*T, bool)) arg[T] {
	return newArg(name, boolAttribute(doc), (*reader).flag, set)
}

func intArg[T any](name, doc string, least int, set func(*T, int)) arg[T] {
	return newArg(name, numberAttribute(doc), func(r *reader, name string) int { return r.intAtLeast(name, least) }, set)
}

func nonNegativeArg[T any](name, doc string, set func(*T, *decimal.Decimal)) arg[T] {
	return newArg(name, numberAttribute(doc), (*reader).nonNegativeDecimal, set)
}

func durationArg[T any](name, doc string, set func(*T, time.Duration)) arg[T] {
	return newArg(name, stringAttribute(doc), (*reader).duration, set)
}

// columnsArg is a list of different column names.
func columnsArg[T any](name, doc string, set func(*T, []string)) arg[T] {
	return newArg(name, stringListAttribute(doc), (*reader).columns, set)
}

// singleBlock declares a block that may be written once. Read gets the reader of its inside.
func singleBlock[T, B any](name, doc string, inside args[B], read func(block *reader, into *T)) arg[T] {
	return arg[T]{
		name:  name,
		block: schema.SingleNestedBlock{MarkdownDescription: doc, Attributes: inside.attributes()},
		read:  func(r *reader, into *T) { read(r.block(name), into) },
	}
}

// repeatedBlock declares a block that may be written many times. Read gets a reader for the inside of each.
func repeatedBlock[T, B any](name, doc string, inside args[B], read func(blocks []*reader, into *T)) arg[T] {
	return arg[T]{
		name:  name,
		block: schema.ListNestedBlock{MarkdownDescription: doc, NestedObject: schema.NestedBlockObject{Attributes: inside.attributes()}},
		read:  func(r *reader, into *T) { read(r.blocks(name), into) },
	}
}

func stringAttribute(doc string) schema.Attribute {
	return schema.StringAttribute{Optional: true, MarkdownDescription: doc}
}

func requiredStringAttribute(doc string) schema.Attribute {
	return schema.StringAttribute{Required: true, MarkdownDescription: doc}
}

func numberAttribute(doc string) schema.Attribute {
	return schema.NumberAttribute{Optional: true, MarkdownDescription: doc}
}

func boolAttribute(doc string) schema.Attribute {
	return schema.BoolAttribute{Optional: true, MarkdownDescription: doc}
}

func stringListAttribute(doc string) schema.Attribute {
	return schema.ListAttribute{Optional: true, ElementType: types.StringType, MarkdownDescription: doc}
}

func stringMapAttribute(doc string) schema.Attribute {
	return schema.MapAttribute{Optional: true, ElementType: types.StringType, MarkdownDescription: doc}
}

func dynamicAttribute(doc string) schema.Attribute {
	return schema.DynamicAttribute{Optional: true, MarkdownDescription: doc}
}
