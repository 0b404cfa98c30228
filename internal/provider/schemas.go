package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	datasourceschema "github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	ephemeralschema "github.com/hashicorp/terraform-plugin-framework/ephemeral/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	resourceschema "github.com/hashicorp/terraform-plugin-framework/resource/schema"
)

// The types here give the framework a name and a schema. They embed its interfaces, as nil, for the methods
// that it requires and never gets to call, because server answers those calls first.

// stateVersion is the schema version of both resources. Raising it takes a case in UpgradeResourceState.
const stateVersion = 0

type dataSourceSchema struct {
	datasource.DataSource
	kind kind
}

func (d dataSourceSchema) Metadata(_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = d.kind.name
}

func (d dataSourceSchema) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = datasourceschema.Schema{MarkdownDescription: d.kind.description, Attributes: d.kind.Attributes, Blocks: d.kind.Blocks}
}

type resourceSchema struct {
	resource.Resource
	kind kind
}

func (r resourceSchema) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = r.kind.name
}

func (r resourceSchema) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = resourceschema.Schema{
		Version:             stateVersion,
		MarkdownDescription: r.kind.description,
		Attributes:          converted[resourceschema.Attribute](r.kind.Attributes),
		Blocks:              converted[resourceschema.Block](r.kind.Blocks),
	}
}

type ephemeralSchema struct {
	ephemeral.EphemeralResource
	kind kind
}

func (e ephemeralSchema) Metadata(_ context.Context, _ ephemeral.MetadataRequest, resp *ephemeral.MetadataResponse) {
	resp.TypeName = e.kind.name
}

func (e ephemeralSchema) Schema(_ context.Context, _ ephemeral.SchemaRequest, resp *ephemeral.SchemaResponse) {
	resp.Schema = ephemeralschema.Schema{
		MarkdownDescription: e.kind.description,
		Attributes:          converted[ephemeralschema.Attribute](e.kind.Attributes),
		Blocks:              converted[ephemeralschema.Block](e.kind.Blocks),
	}
}

// converted copies attributes or blocks into another schema package's map.
func converted[To, From any](from map[string]From) map[string]To {
	to := make(map[string]To, len(from))
	for name, v := range from {
		to[name] = any(v).(To)
	}
	return to
}
