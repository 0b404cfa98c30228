package provider

import (
	"cmp"
	"context"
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

// report adds a run to the JUnit report, and gives what Terraform should say of it.
func (s *session) report(ctx context.Context, c *tfmodel.Config, o outcome, response gate.Response, at phase) diag.Diagnostics {
	if ctx.Err() != nil {
		return interrupted(c)
	}
	var diags diag.Diagnostics
	if len(o.Warnings) > 0 {
		diags = append(diags, s.serverWarnings(c, o.Warnings))
	}
	if response == gate.Continue {
		diags = append(diags, s.partWarnings(c, o.Parts)...)
	} else {
		diags = append(diags, s.failure(c, o.Verdict, response, at)) // its text tells of the parts
	}
	if s.junit == nil {
		return diags
	}
	test := report.Test{
		Identity:    identityOf(c),
		Class:       "rowcount." + strings.ToLower(c.Noun),
		Took:        o.took,
		Provisional: at != phaseFinal,
		Cases:       s.testCases(c, o.Verdict, response),
	}
	if err := s.junit.Add(test); err != nil {
		diags.AddWarning("Report not written", sentence(err.Error()))
	}
	return diags
}

func (s *session) testCases(c *tfmodel.Config, v gate.Verdict, response gate.Response) []report.Case {
	cases := []report.Case{s.testCase(c, v, response)}
	for _, part := range v.Parts {
		verdict := gate.Verdict{Passed: part.Passed, Summary: part.Summary, Evidence: part.Evidence}
		partCase := s.testCase(c, verdict, cmp.Or(part.Response, c.OnUnmet))
		partCase.Part = part.Name
		cases = append(cases, partCase)
	}
	return cases
}

func (s *session) testCase(c *tfmodel.Config, v gate.Verdict, response gate.Response) report.Case {
	if v.Passed {
		return report.Case{Output: v.Summary}
	}
	text := paragraphs(c.Message, v.Summary, v.Evidence, overriddenBy(s.overrideReason(c)))
	finding := &report.Finding{Message: v.Headline(), Type: string(response), Text: text}
	switch {
	case v.Err != nil:
		return report.Case{Error: finding}
	case response == gate.Continue:
		return report.Case{Skipped: finding}
	}
	return report.Case{Failure: finding}
}
