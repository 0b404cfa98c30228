package tfmodel

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/shopspring/decimal"

	"terraform-provider-rowcount/internal/argument"
	"terraform-provider-rowcount/internal/gate"
	"terraform-provider-rowcount/internal/query"
)

// What checks and comparisons have in common.
var (
	gateArguments = Attributes{
		"name": text("What messages and reports call it. Default: the table, the start of the query, or the two sides."),
		"on_unmet": text("`\"fail\"`, `\"warn\"` or `\"continue\"` (say nothing; branch on `passed`). Default: `\"fail\"` for a resource " +
			"or an action; else `\"warn\"`, or `\"continue\"` for a check with no limit and no `wait`."),
		"on_error": text("`\"fail\"`, `\"warn\"` or `\"continue\"`, for when it could not run. Default `\"fail\"`. Otherwise `passed` is false, `error` " +
			"holds the reason, and counts and rows are null."),
		"error_message": text("Your own words, shown above the provider's when it is unmet or could not run."),
		"variables": schema.DynamicAttribute{Optional: true, MarkdownDescription: "An object. In SQL, `:name` is a bound parameter " +
			"(a list expands, for `in (:ids)`) and `:\"name\"` is a quoted identifier. Default: none, and colons are left alone."},
		"allow_warnings": flag("MySQL and MariaDB warn when they convert a value, cut it or divide by zero. By default that is an error. " +
			"Set this to true for SQL that does so on purpose. A result that was cut short is always an error."),
		"timeout":  text("The time that each query may take, such as `\"30s\"`. Default: the database's `timeout`."),
		"max_rows": number("More rows or groups than this are an error, never a shorter list. Default 10000."),
	}
	lifeArguments = Attributes{
		"triggers": schema.MapAttribute{Optional: true, ElementType: types.StringType,
			MarkdownDescription: "When a value changes, it runs at apply, also from a saved plan. Default: none."},
		"recheck": text("`\"always\"` (default), or `\"on_change\"`: once passed, it runs again only when edited or triggered."),
		"results_at": text("When the results of a new or edited resource become known: `\"apply\"`, or `\"plan\"` if it is met. " +
			"Default: `\"plan\"` with `include_rows` and no `wait`, else `\"apply\"`."),
	}
	verdictResults = Attributes{
		"passed":  schema.BoolAttribute{Computed: true, MarkdownDescription: "Whether the condition holds."},
		"summary": schema.StringAttribute{Computed: true, MarkdownDescription: "The outcome, for people."},
		"error":   schema.StringAttribute{Computed: true, MarkdownDescription: "Null, or why it could not run."},
	}
	waitBlock = schema.SingleNestedBlock{
		MarkdownDescription: "Poll until the condition is met. A missing table, an unreachable server or a query that timed out " +
			"is \"not yet\"; any other error ends the wait. Running out is unmet, or an error if the last poll was one.",
		Attributes: Attributes{
			"interval":     text("The pause between polls. Default `\"5s\"`."),
			"timeout":      text("When to give up. Default `\"10m\"`."),
			"max_attempts": number("The most polls. Default: no limit."),
			"consecutive":  number("How many polls running must be met. Default 1."),
			"then":         text("`\"exit\"` (default) stops once met. `\"continue\"` polls on to `max_attempts`, and the last poll decides."),
		},
	}
)

// Gate is a decoded check or comparison.
type Gate struct {
	*Definition
	gate.Policy
	Problems
	// Values are all attributes as they were given, results included.
	Values Object
	// Known says that every argument is. Until then, only Problems and Policy mean anything.
	Known     bool
	Name      string
	Message   string
	Wait      *gate.Wait
	Databases []DatabaseKey
	// Run takes one database for each of Databases. The baseline may be nil.
	Run func(ctx context.Context, databases []*query.Database, baseline *decimal.Decimal) Result

	// unused are the results that these arguments never set.
	unused map[string]bool
}

// DatabaseKey is a key of the provider's databases, or "" for the default, and where it is written.
type DatabaseKey struct {
	Key string
	At  argument.Path
}

// Decode reads a configuration, plan or state, and checks all that can be checked offline.
func (d *Definition) Decode(raw tftypes.Value) *Gate {
	g := &Gate{Definition: d, Values: Fields(raw), Known: true}
	r := &reader{values: g.Values, problems: &g.Problems}
	for name, v := range g.Values {
		g.Known = g.Known && (d.isResult(name) || v.IsFullyKnown())
	}
	g.Name, g.Message = r.raw("name"), r.raw("error_message")
	g.Wait = readWait(r.block("wait"))
	g.OnError = word(r, "on_error", gate.Fail, gate.Fail, gate.Warn, gate.Continue)
	g.OnChange = word(r, "recheck", "always", "always", "on_change") == "on_change"
	resultsAt := "apply"
	if r.flag("include_rows") && g.Wait == nil {
		resultsAt = "plan"
	}
	g.EarlyResults = word(r, "results_at", resultsAt, "plan", "apply") == "plan"
	d.decode(r, g)
	return g
}

// readOnUnmet is told whether the user has written any expectation.
func (g *Gate) readOnUnmet(r *reader, expects bool) {
	fallback := gate.Continue
	switch {
	case !r.known("on_unmet"):
	case g.Form == Resource || g.Form == Action:
		fallback = gate.Fail
	case expects:
		fallback = gate.Warn
	}
	g.OnUnmet = word(r, "on_unmet", fallback, gate.Fail, gate.Warn, gate.Continue)
}

func readWait(r *reader) *gate.Wait {
	if r == nil {
		return nil
	}
	w := &gate.Wait{
		Interval:    r.duration("interval", gate.DefaultWait.Interval),
		Timeout:     r.duration("timeout", gate.DefaultWait.Timeout),
		MaxAttempts: r.whole("max_attempts", 1, 0),
		Consecutive: r.whole("consecutive", 1, gate.DefaultWait.Consecutive),
		Continue:    word(r, "then", "exit", "exit", "continue") == "continue",
	}
	if w.Continue && r.absent("max_attempts") {
		r.fail("then", `then = "continue" polls to max_attempts, so it needs max_attempts`)
	}
	if w.MaxAttempts > 0 && w.Consecutive > w.MaxAttempts {
		r.fail("consecutive", "consecutive = %d can never be reached in max_attempts = %d", w.Consecutive, w.MaxAttempts)
	}
	return w
}
