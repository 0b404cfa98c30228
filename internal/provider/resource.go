package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// stateVersion is the schema version of both resources. Raising it takes an upgrader.
const stateVersion = 0

// assertion is a check or a comparison as a resource.
type assertion struct{ kind }

func (a *assertion) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = a.name
}

func (a *assertion) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		Version:             stateVersion,
		MarkdownDescription: a.description, Attributes: converted[schema.Attribute](a.Attributes), Blocks: converted[schema.Block](a.Blocks),
	}
}

func (a *assertion) ValidateConfig(_ context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	resp.Diagnostics = a.validate(req.Config.Raw)
}

func (a *assertion) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	resp.State.Raw, resp.Diagnostics = a.refresh(ctx, req.State.Raw, resp.Private)
}

func (a *assertion) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	var replace bool
	if resp.Plan.Raw, replace, resp.Diagnostics = a.plan(ctx, req.State.Raw, req.Config.Raw, resp.Private); replace {
		resp.RequiresReplace = path.Paths{path.Root("triggers")}
	}
}

func (a *assertion) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	resp.State.Raw, resp.Diagnostics = a.apply(ctx, tftypes.NewValue(a.Type, nil), req.Plan.Raw)
}

func (a *assertion) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	resp.State.Raw, resp.Diagnostics = a.apply(ctx, req.State.Raw, req.Plan.Raw)
}

func (a *assertion) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	_, resp.Diagnostics = a.apply(ctx, req.State.Raw, tftypes.NewValue(a.Type, nil))
}
