package provider

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/diag"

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

func (k kind) validate(config tfmodel.Record) diag.Diagnostics {
	c := config.Decode()
	return append(invalid(c), k.session().configWarnings(c)...)
}

// once serves the kinds that keep nothing from one run to the next. Progress may be nil.
func (k kind) once(ctx context.Context, config tfmodel.Record, progress func(string)) (tfmodel.Record, diag.Diagnostics) {
	ctx, done := k.provider.interruptible(ctx)
	defer done()
	s, c := k.session(), config.Decode()
	if problems := invalid(c); problems != nil {
		return config, problems
	}
	result := s.wait(ctx, c, nil, progress)
	response := c.Response(result.Status())
	if errors.Is(result.Err, errUnknownDatabase) {
		response = gate.Fail // there is no way to answer "unknown", and false would be taken for an answer
	}
	return c.Draft().With(result.Run).Record(), s.report(ctx, c, result, response, phaseFinal)
}
