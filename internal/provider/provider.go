package provider

import (
	"context"
	"sync/atomic"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-rowcount/internal/tfmodel"
)

// Provider is the rowcount provider.
type Provider struct {
	version string
	session atomic.Pointer[session]
	// running is cancelled by interrupt.
	running   context.Context
	interrupt context.CancelFunc

	dataSources map[string]kind
	resources   map[string]assertion
	ephemeral   kind
}

// The names of the kinds.
const (
	checkName      = "rowcount_check"
	assertionName  = "rowcount_assertion"
	comparisonName = "rowcount_comparison"
)

// New makes the provider.
func New(version string) *Provider {
	p := &Provider{version: version}
	p.running, p.interrupt = context.WithCancel(context.Background())
	p.session.Store(&session{})
	p.dataSources = map[string]kind{
		checkName: p.kind(checkName, tfmodel.Check(tfmodel.DataSource),
			"Counts and tests rows when Terraform reads it, and warns if a limit or a rule is not met."),
		comparisonName: p.kind(comparisonName, tfmodel.Comparison(tfmodel.DataSource),
			"Compares the same tables in two databases, and warns where they differ."),
	}
	p.resources = map[string]assertion{
		assertionName: {p.kind(assertionName, tfmodel.Check(tfmodel.Resource),
			"Counts and tests rows at every plan. If a limit or a rule is not met, the apply stops "+
				"before it creates or updates anything that depends on the assertion.")},
		comparisonName: {p.kind(comparisonName, tfmodel.Comparison(tfmodel.Resource),
			"Compares the same tables in two databases. If they differ, the apply stops before it creates or updates anything that depends on the comparison.")},
	}
	p.ephemeral = p.kind(checkName, tfmodel.Check(tfmodel.Ephemeral),
		"Counts and tests rows at plan and again at apply, also from a saved plan, and leaves nothing in state.")
	return p
}

// Close ends the queries that are running, and then the connections.
func (p *Provider) Close() {
	p.interrupt()
	p.session.Load().close()
}

// interruptible gives a call's context, which also ends when the provider is interrupted.
func (p *Provider) interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(p.running, cancel)
	return ctx, func() {
		stop()
		cancel()
	}
}

// Metadata names the provider.
func (p *Provider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName, resp.Version = "rowcount", p.version
}

// Schema gives its settings.
func (p *Provider) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema = tfmodel.ProviderSchema()
}

// ValidateConfig checks the settings offline.
func (p *Provider) ValidateConfig(_ context.Context, req provider.ValidateConfigRequest, resp *provider.ValidateConfigResponse) {
	resp.Diagnostics = invalidSettings(tfmodel.DecodeProvider(req.Config.Raw).Errors...)
}

// Configure connects to nothing: the databases may not exist yet, or any more.
func (p *Provider) Configure(_ context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	settings := tfmodel.DecodeProvider(req.Config.Raw)
	s, err := newSession(settings, "terraform-provider-rowcount/"+p.version)
	resp.Diagnostics = invalidSettings(append(settings.Errors, err)...)
	if err == nil {
		p.session.Swap(s).close()
	}
}

// DataSources lists them.
func (p *Provider) DataSources(context.Context) (all []func() datasource.DataSource) {
	for _, d := range p.dataSources {
		all = append(all, func() datasource.DataSource { return dataSourceSchema{kind: d} })
	}
	return all
}

// Resources lists them.
func (p *Provider) Resources(context.Context) (all []func() resource.Resource) {
	for _, r := range p.resources {
		all = append(all, func() resource.Resource { return resourceSchema{kind: r.kind} })
	}
	return all
}

// EphemeralResources lists them.
func (p *Provider) EphemeralResources(context.Context) []func() ephemeral.EphemeralResource {
	return []func() ephemeral.EphemeralResource{func() ephemeral.EphemeralResource { return ephemeralSchema{kind: p.ephemeral} }}
}

// Actions lists them.
func (p *Provider) Actions(context.Context) []func() action.Action {
	a := &assertionAction{p.kind(assertionName, tfmodel.Check(tfmodel.Action),
		"Counts and tests rows when it is triggered, and fails if a limit or a rule is not met. It reports each poll as progress. "+
			"Needs Terraform 1.14 or later.")}
	return []func() action.Action{func() action.Action { return a }}
}

// Functions lists them.
func (p *Provider) Functions(context.Context) []func() function.Function {
	return []func() function.Function{func() function.Function { return toCSV{} }}
}
