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
	phaseFinal   phase = iota // the run that counts
	phasePlan                 // at plan, and it may fail the plan
	phasePreview              // at plan, where a failure is only a warning of what the apply will do
)

// report reports a run, and gives what Terraform should say of it.
func (s *session) report(ctx context.Context, c *tfmodel.Config, o outcome, response gate.Response, at phase) diag.Diagnostics {
	if ctx.Err() != nil {
		return interrupted(c)
	}
	var diags diag.Diagnostics
	if len(o.Warnings) > 0 {
		diags = append(diags, serverWarnings(c, o.Warnings))
	}
	if response != gate.Continue {
		diags = append(diags, failure(c, o.Verdict, response, at, s.overrideReason(c)))
	}
	if s.junit != nil {
		if err := s.junit.Add(testCase(c, o, response, s.overrideReason(c)), c.Fingerprint(), at != phaseFinal); err != nil {
			diags.AddWarning("Report not written", sentence(err.Error()))
		}
	}
	return diags
}

func testCase(c *tfmodel.Config, o outcome, response gate.Response, override string) report.Case {
	tc := report.Case{Name: c.Name, Class: "rowcount." + strings.ToLower(c.Noun), Seconds: fmt.Sprintf("%.3f", o.took.Seconds())}
	headline, _, _ := strings.Cut(o.Summary, "\n")
	finding := &report.Finding{Message: headline, Type: string(response), Text: paragraphs(c.Message, o.Summary, o.Evidence, overriddenBy(override))}
	switch {
	case o.Passed:
		tc.Output = o.Summary
	case o.Err != nil:
		tc.Error = finding
	case response == gate.Continue:
		tc.Skipped = finding
	default:
		tc.Failure = finding
	}
	return tc
}
