package provider

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"terraform-provider-rowcount/internal/argument"
	"terraform-provider-rowcount/internal/engine"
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

func whatTheApplyWillDo(c *tfmodel.Config, v gate.Verdict) string {
	switch {
	case v.Err == nil && c.UsesBaseline():
		// Terraform does not tell a provider of -replace, and drops the warnings of the plan that follows from it.
		return "If this run has -replace for the assertion, the new level is accepted as its baseline, and only its other limits apply. " +
			"Without -replace, it must pass when the apply checks again."
	case c.Wait != nil:
		return "The apply will wait for it."
	}
	return "The apply will check again, and stop here if this is still so."
}

// advice says what to do about a failure that stops the run.
func (s *session) advice(c *tfmodel.Config, err error, at phase) string {
	unknown := errors.Is(err, errUnknownDatabase)
	runsDuringDestroy := c.Form == tfmodel.DataSource || c.Form == tfmodel.Ephemeral
	switch {
	case c.Guard:
		return guardAdvice(c, err, at)
	case s.settings.Override.Reason != "":
		return fmt.Sprintf("The override does not apply, because override_only does not name %q.", c.Name)
	case unknown && c.Form == tfmodel.DataSource:
		return "A data source cannot wait for them by itself. Add depends_on for the resource that creates the database, or use the resource instead."
	case unknown && c.Form == tfmodel.Ephemeral:
		return "Name the database's id in variables, as in variables = { id = aws_db_instance.main.id }, and the check waits for the apply."
	case runsDuringDestroy && engine.FaultOf(err) == engine.Unreachable:
		return "If you are destroying and the database is already gone, run destroy -refresh=false."
	}
	return ""
}

func guardAdvice(c *tfmodel.Config, err error, at phase) string {
	consequence := "The plan is refused, so nothing is destroyed."
	if at == phaseFinal {
		consequence = "The guard is not destroyed. Look at the output above for what this apply has destroyed already."
	}
	if !errors.Is(err, errGuardLost) {
		return paragraphs(consequence, overrideAdvice(c))
	}
	return paragraphs(consequence,
		`To retire the guard, remove its when = "destroy" and apply. To move it to another database, apply with -replace for the guard `+
			"and with the override below. If only the password changes, take it out of the URL and put it in password.",
		overrideAdvice(c))
}

// overrideAdvice shows how to override one gate. The settings are indented, which keeps Terraform from wrapping them.
func overrideAdvice(c *tfmodel.Config) string {
	return "To go ahead anyway, set these for this one run:\n\n  ROWCOUNT_OVERRIDE='your reason' ROWCOUNT_OVERRIDE_ONLY=" + shellWord(c.Name)
}

var plainWord = regexp.MustCompile(`^[\w.-]+$`)

func shellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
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
