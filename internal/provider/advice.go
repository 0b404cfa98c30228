package provider

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/gate"
	"terraform-provider-rowcount/internal/tfmodel"
)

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
