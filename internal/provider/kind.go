package provider

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-rowcount/internal/gate"
	"terraform-provider-rowcount/internal/tfmodel"
)

// kind is one of the block types that users write, such as data "rowcount_check".
type kind struct {
	*tfmodel.Definition
	provider    *Provider
	name        string
	description string
}

func (p *Provider) kind(name string, d *tfmodel.Definition, description string) kind {
	return kind{d, p, name, description}
}

func (k kind) session() *session { return k.provider.session.Load() }

func (k kind) validate(config tftypes.Value) diag.Diagnostics {
	c := k.Record(config).Decode()
	return append(invalid(c), k.session().configWarnings(c)...)
}

// once serves the kinds that keep nothing from one run to the next. Progress may be nil.
func (k kind) once(ctx context.Context, config tftypes.Value, progress func(string)) (tftypes.Value, diag.Diagnostics) {
	ctx, done := k.provider.interruptible(ctx)
	defer done()
	s, c := k.session(), k.Record(config).Decode()
	if problems := invalid(c); problems != nil {
		return config, problems
	}
	result := s.wait(ctx, c, nil, progress)
	response := c.Response(result.Status())
	if errors.Is(result.Err, errUnknownDatabase) {
		response = gate.Fail // there is no way to answer "unknown", and false would be taken for an answer
	}
	return c.Draft().With(result.Run).Value(), s.report(ctx, c, result, response, phaseFinal)
}
