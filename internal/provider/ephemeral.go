package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral/schema"
)

type ephemeralCheck struct{ kind }

func (e *ephemeralCheck) Metadata(_ context.Context, _ ephemeral.MetadataRequest, resp *ephemeral.MetadataResponse) {
	resp.TypeName = e.name
}

func (e *ephemeralCheck) Schema(_ context.Context, _ ephemeral.SchemaRequest, resp *ephemeral.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: e.description, Attributes: converted[schema.Attribute](e.Attributes), Blocks: converted[schema.Block](e.Blocks),
	}
}

func (e *ephemeralCheck) ValidateConfig(_ context.Context, req ephemeral.ValidateConfigRequest, resp *ephemeral.ValidateConfigResponse) {
	resp.Diagnostics = e.validate(req.Config.Raw)
}

func (e *ephemeralCheck) Open(ctx context.Context, req ephemeral.OpenRequest, resp *ephemeral.OpenResponse) {
	resp.Result.Raw, resp.Diagnostics = e.once(ctx, req.Config.Raw, nil)
}
