package tfmodel

import (
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/shopspring/decimal"

	"terraform-provider-rowcount/internal/check"
	"terraform-provider-rowcount/internal/compare"
	"terraform-provider-rowcount/internal/gate"
)

// Run is what one run of a gate, or one whole wait, came to.
type Run struct {
	gate.Verdict
	Measured
	Polls []Poll
}

// Measured holds the outcome of a check or that of a comparison. Both are nil if it never reached a database.
type Measured struct {
	Check      *check.Outcome
	Comparison *compare.Outcome
	// Baseline is what the check was judged against, or nil.
	Baseline *decimal.Decimal
}

// Poll is one attempt of a wait.
type Poll struct {
	Attempt  int64
	RowCount *int64
	Passed   bool
}

// encoding is a run on its way into a plan or state.
type encoding struct {
	Run
	config *Config
	// table is made once for the results that share it.
	table *encodedTable
}

// result declares a computed attribute.
type result struct {
	name         string
	kind         resultKind
	doc          string
	resourceOnly bool
	// setWhen reports whether these arguments ever give it a value; if not, it is null in every plan and state.
	// Nil means always.
	setWhen func(*Config) bool
	// keptAsLastGood marks what other resources are built from. It keeps its value while an assertion fails.
	keptAsLastGood bool
	// setAfterError marks a result that a run has even if it ended in an error.
	setAfterError bool
	// encode is nil for a result that does not come from a run.
	encode func(*encoding) tftypes.Value
}

func (r result) isSet(c *Config) bool { return r.setWhen == nil || r.setWhen(c) }

// resultKind is the type of a result, as a function from its description to its schema.
type resultKind func(doc string) schema.Attribute

func stringResult(doc string) schema.Attribute {
	return schema.StringAttribute{Computed: true, MarkdownDescription: doc}
}

func numberResult(doc string) schema.Attribute {
	return schema.NumberAttribute{Computed: true, MarkdownDescription: doc}
}

func boolResult(doc string) schema.Attribute {
	return schema.BoolAttribute{Computed: true, MarkdownDescription: doc}
}

func dynamicResult(doc string) schema.Attribute {
	return schema.DynamicAttribute{Computed: true, MarkdownDescription: doc}
}

func listResult(element attr.Type) resultKind {
	return func(doc string) schema.Attribute {
		return schema.ListAttribute{Computed: true, ElementType: element, MarkdownDescription: doc}
	}
}

func mapResult(element attr.Type) resultKind {
	return func(doc string) schema.Attribute {
		return schema.MapAttribute{Computed: true, ElementType: element, MarkdownDescription: doc}
	}
}

// field declares one attribute of the objects in a result, each of which is made from a T.
type field[T any] struct {
	name   string
	kind   resultKind
	doc    string
	encode func(T) tftypes.Value
}

// object is the element of a result that is a list or a map. Such results are nested attributes, because
// Terraform takes quadratic time to print a plan with a plain list.
type object[T any] struct {
	fields []field[T]
	nested schema.NestedAttributeObject
	raw    tftypes.Type
}

func objectOf[T any](fields []field[T]) object[T] {
	nested := schema.NestedAttributeObject{Attributes: Attributes{}}
	for _, f := range fields {
		nested.Attributes[f.name] = f.kind(f.doc)
	}
	return object[T]{fields, nested, rawType(nested.Type())}
}

// listResult is the resultKind of a list of these objects.
func (o object[T]) listResult(doc string) schema.Attribute {
	return schema.ListNestedAttribute{Computed: true, NestedObject: o.nested, MarkdownDescription: doc}
}

// mapResult is the resultKind of a map of these objects.
func (o object[T]) mapResult(doc string) schema.Attribute {
	return schema.MapNestedAttribute{Computed: true, NestedObject: o.nested, MarkdownDescription: doc}
}

func (o object[T]) encode(item T) tftypes.Value {
	values := make(Object, len(o.fields))
	for _, f := range o.fields {
		values[f.name] = f.encode(item)
	}
	return tftypes.NewValue(o.raw, values)
}

func (o object[T]) encodeList(items []T) tftypes.Value {
	values := make([]tftypes.Value, len(items))
	for i, item := range items {
		values[i] = o.encode(item)
	}
	return listOf(o.raw, values)
}

func (o object[T]) encodeMap(items []T, key func(T) string) tftypes.Value {
	values := make(Object, len(items))
	for _, item := range items {
		values[normal(key(item))] = o.encode(item)
	}
	return mapOf(o.raw, values)
}

func null(t tftypes.Type) tftypes.Value { return tftypes.NewValue(t, nil) }
