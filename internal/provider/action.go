package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/action/schema"
)

type assertionAction struct{ kind }

func (a *assertionAction) Metadata(_ context.Context, _ action.MetadataRequest, resp *action.MetadataResponse) {
	resp.TypeName = a.name
}

func (a *assertionAction) Schema(_ context.Context, _ action.SchemaRequest, resp *action.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: a.description, Attributes: converted[schema.Attribute](a.Attributes), Blocks: converted[schema.Block](a.Blocks),
	}
}

func (a *assertionAction) ValidateConfig(_ context.Context, req action.ValidateConfigRequest, resp *action.ValidateConfigResponse) {
	resp.Diagnostics = a.validate(a.Record(req.Config.Raw))
}

func (a *assertionAction) Invoke(ctx context.Context, req action.InvokeRequest, resp *action.InvokeResponse) {
	_, resp.Diagnostics = a.once(ctx, a.Record(req.Config.Raw), func(message string) {
		resp.SendProgress(action.InvokeProgressEvent{Message: message})
	})
}
