package provider

import (
	"fmt"
	"reflect"
	"regexp"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// frameworkHooks are the fields of an attribute or block that only the framework's own methods act on.
var frameworkHooks = regexp.MustCompile(`^(Validators|PlanModifiers|Default|CustomType|DeprecationMessage)$`)

func hooksIn(v reflect.Value, path string) (found []string) {
	switch v.Kind() {
	case reflect.Interface:
		return hooksIn(v.Elem(), path)
	case reflect.Map:
		for key, element := range v.Seq2() {
			found = append(found, hooksIn(element, fmt.Sprint(path, ".", key))...)
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if frameworkHooks.MatchString(field.Name) && !value.IsZero() {
				found = append(found, path+"."+field.Name)
			}
			found = append(found, hooksIn(value, path)...)
		}
	}
	return found
}

func TestNoSchemaHoldsWhatWouldNeverRun(t *testing.T) {
	planted := map[string]schema.Block{"b": schema.SingleNestedBlock{Attributes: map[string]schema.Attribute{
		"a": schema.StringAttribute{Validators: []validator.String{nil}},
	}}}
	require.Equal(t, []string{".b.a.Validators"}, hooksIn(reflect.ValueOf(planted), ""))

	p := New("test")
	kinds := []kind{p.ephemeral}
	for _, k := range p.dataSources {
		kinds = append(kinds, k)
	}
	for _, r := range p.resources {
		kinds = append(kinds, r.kind)
	}
	for _, k := range kinds {
		assert.Empty(t, hooksIn(reflect.ValueOf(k.Attributes), k.name))
		assert.Empty(t, hooksIn(reflect.ValueOf(k.Blocks), k.name))
	}
}

func TestTheFrameworkAcceptsTheSchemas(t *testing.T) {
	resp, err := newServer(New("test")).GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})
	require.NoError(t, err)
	assert.Empty(t, resp.Diagnostics)
}
