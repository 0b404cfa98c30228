package provider

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"terraform-provider-rowcount/internal/argument"
	"terraform-provider-rowcount/internal/gate"
	"terraform-provider-rowcount/internal/report"
	"terraform-provider-rowcount/internal/tfmodel"
)

// failure tells of a gate that is not met or could not run.
func (s *session) failure(c *tfmodel.Config, v gate.Verdict, response gate.Response, at phase) diag.Diagnostic {
	noun := c.Noun
	if c.Guard {
		noun = "Destroy guard"
	}
	problem, what := " not met: ", v.Summary
	if v.Err != nil {
		problem, what = " could not run: ", v.Err.Error()
	}
	title := noun + problem + s.titles.nameOf(c)
	detail := paragraphs(c.Message, sentence(what), v.Evidence)
	switch {
	case response != gate.Fail:
	case s.overridden(c):
		detail = paragraphs(detail, overriddenBy(s.overrideReason(c)))
	case at == phasePreview:
		detail = paragraphs(detail, whatTheApplyWillDo(c, v))
	default:
		return placed(diag.NewErrorDiagnostic(title, paragraphs(detail, s.advice(c, v.Err, at))), v.Err)
	}
	return placed(diag.NewWarningDiagnostic(title, detail), v.Err)
}

// mostDiagnostics limits those of one kind about one gate, because Terraform parses the whole file again to print
// each: 2,000 would take it minutes.
const mostDiagnostics = 20

// partWarnings tell of the parts that are not met and only warn. Those past mostDiagnostics share a warning.
func (s *session) partWarnings(c *tfmodel.Config, parts []gate.Part) (diags diag.Diagnostics) {
	var rest []string
	for _, part := range parts {
		switch {
		case part.Passed || part.Response != gate.Warn:
		case len(diags) < mostDiagnostics:
			title := "Rule not met: " + s.titles.nameOf(c) + ": " + part.Name
			diags = append(diags, diag.NewWarningDiagnostic(title, paragraphs(c.Message, sentence(part.Summary), part.Evidence)))
		default:
			rest = append(rest, paragraphs(sentence(part.Summary), part.Evidence))
		}
	}
	if rest != nil {
		diags.AddWarning(report.Count(int64(len(rest)), "more rule")+" not met: "+s.titles.nameOf(c), paragraphs(c.Message, paragraphs(rest...)))
	}
	return diags
}

func overriddenBy(reason string) string {
	if reason == "" {
		return ""
	}
	return fmt.Sprintf("This failure is overridden: %q.", reason)
}

func (s *session) serverWarnings(c *tfmodel.Config, warnings []string) diag.Diagnostic {
	return diag.NewWarningDiagnostic("Count may be wrong: "+s.titles.nameOf(c), sentence(report.Some(warnings)))
}

func changedSincePlan(c *tfmodel.Config, results []string) diag.Diagnostic {
	return diag.NewErrorDiagnostic("Data changed since the plan: "+c.Name,
		"These results are no longer what the plan was made from: "+strings.Join(results, ", ")+
			`. Plan again. If the data changes all the time, set results_at = "apply". That does not work for results that `+
			`for_each or count needs: read those with the data source and on_unmet = "fail", which keeps the results of the plan.`)
}

func interrupted(c *tfmodel.Config) diag.Diagnostics {
	return diag.Diagnostics{diag.NewErrorDiagnostic(c.Noun+" interrupted: "+c.Name, "It was cancelled before it had an answer.")}
}

func invalid(c *tfmodel.Config) (diags diag.Diagnostics) {
	title := strings.TrimSuffix("Invalid "+strings.ToLower(c.Noun)+": "+c.Name, ": ")
	for i, err := range c.Errors {
		if i == mostDiagnostics {
			diags.AddError(title, fmt.Sprintf("Only the first %d of its %d errors are shown. Correct those to see the others.", i, len(c.Errors)))
			break
		}
		diags = append(diags, errorAt(title, err))
	}
	return diags
}

func (s *session) configWarnings(c *tfmodel.Config) (diags diag.Diagnostics) {
	for _, err := range c.Warnings {
		diags = append(diags, placed(diag.NewWarningDiagnostic("Query always counts 1: "+s.titles.nameOf(c), sentence(err.Error())), err))
	}
	return diags
}

func invalidSettings(errs ...error) (diags diag.Diagnostics) {
	for _, err := range errs {
		if err != nil {
			diags.AddError("Invalid rowcount provider settings", sentence(err.Error()))
		}
	}
	return diags
}

func errorAt(title string, err error) diag.Diagnostic {
	return placed(diag.NewErrorDiagnostic(title, sentence(err.Error())), err)
}

// placed points a diagnostic at the argument that an error is about.
func placed(d diag.Diagnostic, err error) diag.Diagnostic {
	at, p := argument.Of(err), path.Empty()
	if at.Block != "" {
		p = p.AtName(at.Block)
	}
	if at.Repeated {
		p = p.AtListIndex(at.Index)
	}
	if at.Name != "" {
		p = p.AtName(at.Name)
	}
	if at == (argument.Path{}) {
		return d
	}
	return diag.WithPath(p, d)
}

// sentence ends a one-line text with a full stop. Its first word may be a name, so its case stays.
func sentence(text string) string {
	if strings.Contains(text, "\n") || strings.HasSuffix(text, ".") || strings.HasSuffix(text, "?") {
		return text
	}
	return text + "."
}

func paragraphs(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(s string) bool { return s == "" }), "\n\n")
}
