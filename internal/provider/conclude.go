package provider

import (
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-rowcount/internal/gate"
	"terraform-provider-rowcount/internal/report"
	"terraform-provider-rowcount/internal/tfmodel"
)

// phase is when a gate ran.
type phase uint8

const (
	final        phase = iota // the run that counts
	planned                   // at plan, and it may fail the plan
	phasePreview              // at plan, where a failure is only a warning of what the apply will do
)

// conclude reports a run, and gives what Terraform should say of it.
func (s *session) conclude(ctx context.Context, g *tfmodel.Gate, o outcome, response gate.Response, at phase) diag.Diagnostics {
	if ctx.Err() != nil {
		return interrupted(g)
	}
	var diags diag.Diagnostics
	if len(o.Warnings) > 0 {
		diags = append(diags, serverWarnings(g, o.Warnings))
	}
	if response != gate.Continue {
		diags = append(diags, failure(g, o.Verdict, response, at, s.settings.Override))
	}
	if s.junit != nil {
		if err := s.junit.Add(testCase(g, o, response, s.settings.Override), g.Fingerprint(), at != final); err != nil {
			diags.AddWarning("Report not written", sentence(err.Error()))
		}
	}
	return diags
}

func testCase(g *tfmodel.Gate, o outcome, response gate.Response, override string) report.Case {
	c := report.Case{Name: g.Name, Class: "rowcount." + strings.ToLower(g.Noun), Seconds: fmt.Sprintf("%.3f", o.took.Seconds())}
	headline, _, _ := strings.Cut(o.Summary, "\n")
	finding := &report.Finding{Message: headline, Type: string(response), Text: paragraphs(g.Message, o.Summary, o.Evidence, overriddenBy(override))}
	switch {
	case o.Passed:
		c.Output = o.Summary
	case o.Err != nil:
		c.Error = finding
	case response == gate.Continue:
		c.Skipped = finding
	default:
		c.Failure = finding
	}
	return c
}
