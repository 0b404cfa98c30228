package tfmodel

import (
	"time"

	"terraform-provider-rowcount/internal/gate"
)

var responses = []gate.Response{gate.Fail, gate.Warn, gate.Continue}

// gateArguments say how a check or a comparison behaves, as against what it measures.
var gateArguments = args[Config]{
	newArg("name", stringAttribute("What messages, reports and `override_only` call it. Default: the table or the start of the query, "+
		"with its `where`; for a comparison, the two sides."),
		(*reader).raw, func(c *Config, v string) { c.Name = v }),
	enumArg("on_unmet", "What to do when the condition is not met: `\"fail\"`, `\"warn\"`, or `\"continue\"` to say nothing and branch on `passed`. "+
		"A resource or an action fails by default. The other kinds warn, except that a check with no limit, no rule and no `wait` continues.",
		responses, func(c *Config, v gate.Response) { c.OnUnmet = v }),
	enumArg("on_error", "What to do when it could not run: `\"fail\"` (default), `\"warn\"` or `\"continue\"`. If it does not fail, "+
		"`passed` is false, `error` holds the reason, and counts and rows are null.",
		responses, func(c *Config, v gate.Response) { c.OnError = v }),
	newArg("error_message", stringAttribute("Your own words, shown above the provider's when it is not met or could not run."),
		(*reader).raw, func(c *Config, v string) { c.Message = v }),
	singleBlock("wait", "Poll until the condition is met. Polling goes on after a missing table or column, a materialized view that is not populated, "+
		"an unreachable server or a query that timed out. Any other error ends it. A wait that runs out is not met, or is an error if its last poll was one.",
		waitArguments, readWait),
	enumArg("recheck", "When to run it again. `\"always\"` (default): at every plan, and at apply if it is new, changed or not met. "+
		"`\"every_apply\"`: also at every apply, after what it depends on and from a saved plan; every plan then shows an update. "+
		"`\"on_change\"`: once it has passed, only when it is edited or triggered, or its database is another one.",
		[]gate.Recheck{gate.Always, gate.EveryApply, gate.OnChange}, func(c *Config, v gate.Recheck) { c.Recheck = v }).onResource(),
	enumArg("results_at", "When the results of a new or edited resource become known: at `\"apply\"`, or at `\"plan\"` if it is met then. "+
		"Default: `\"plan\"` with `include_rows` and no `wait`, else `\"apply\"`.",
		[]string{"plan", "apply"}, func(c *Config, v string) { c.EarlyResults = v == "plan" }).onResource(),
	// Terraform's values are all that is needed of triggers: see Record.Triggered.
	arg[Config]{name: "triggers", read: func(*reader, *Config) {},
		attribute: stringMapAttribute("When one of these values changes, it runs at apply, after what it depends on, also from a saved plan. Default: none."),
	}.onResource(),
}

// guardArguments are for checks alone.
var guardArguments = args[Config]{
	enumArg("when", "`\"apply\"` (default), or `\"destroy\"` for a destroy guard. A guard runs when its own destruction or "+
		"replacement is planned and applied, and at no other time. A change to `triggers` replaces a guard.",
		[]string{"apply", "destroy"}, func(c *Config, v string) { c.Guard = v == "destroy" }).onResource(),
}

var waitArguments = args[gate.Wait]{
	durationArg("interval", "The pause between polls. Default `\"5s\"`.", func(w *gate.Wait, v time.Duration) { w.Interval = v }),
	durationArg("timeout", "How long to poll before giving up. Default `\"10m\"`.", func(w *gate.Wait, v time.Duration) { w.Timeout = v }),
	intArg("max_attempts", "Number of polls after which to give up. Default: no limit.", 1, func(w *gate.Wait, v int) { w.MaxAttempts = v }),
	intArg("consecutive", "Number of consecutive polls that must pass. Default 1.", 1, func(w *gate.Wait, v int) { w.Consecutive = v }),
	enumArg("then", "`\"exit\"` (default) stops once the condition is met. `\"continue\"` polls on to `max_attempts`, and the last poll decides.",
		[]string{"exit", "continue"}, func(w *gate.Wait, v string) { w.Continue = v == "continue" }),
}

func readWait(r *reader, c *Config) {
	w := gate.DefaultWait
	waitArguments.read(r, &w)
	if w.Continue && r.absent("max_attempts") {
		r.fail("then", `then = "continue" polls to max_attempts, so it needs max_attempts`)
	}
	if w.MaxAttempts > 0 && w.Consecutive > w.MaxAttempts {
		r.fail("consecutive", "consecutive = %d can never be reached in max_attempts = %d", w.Consecutive, w.MaxAttempts)
	}
	c.Wait = &w
}
