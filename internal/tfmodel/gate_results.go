package tfmodel

import (
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// The results that the provider sets or reads by name.
const (
	Summary         = "summary"
	Polls           = "polls"
	BaselineCount   = "baseline_count"
	guardedDatabase = "guarded_database"
	passedResult    = "passed"
	errorResult     = "error"
)

// verdictResults are those of every check and comparison.
var verdictResults = []result{
	{
		name: passedResult, kind: boolResult, setAfterError: true,
		doc:    "Whether the condition is met.",
		encode: func(e *encoding) tftypes.Value { return boolean(e.Passed) },
	},
	{
		name: Summary, kind: stringResult, setAfterError: true,
		doc:    "The outcome in words, for people to read.",
		encode: func(e *encoding) tftypes.Value { return str(e.Summary) },
	},
	{
		name: errorResult, kind: stringResult, setAfterError: true,
		doc: "Why it could not run, or null if it ran.",
		encode: func(e *encoding) tftypes.Value {
			if e.Err == nil {
				return null(tftypes.String)
			}
			return str(e.Err.Error())
		},
	},
}

// assertionResults tell of the life of a check, as against what it measured.
var assertionResults = []result{
	{
		name: Polls, kind: pollObject.listResult, setAfterError: true,
		doc:     "With `wait`: the polls of the last wait.",
		setWhen: func(c *Config) bool { return c.Wait != nil },
		encode: func(e *encoding) tftypes.Value {
			if e.Polls == nil {
				return null(tftypes.List{ElementType: pollObject.raw})
			}
			return pollObject.encodeList(e.Polls)
		},
	},
	{
		name: BaselineCount, kind: numberResult, resourceOnly: true,
		doc: "The last count, or value of `value_column`, that passed. To accept a new level, apply with `-replace` for the assertion.",
	},
	{
		name: guardedDatabase, kind: stringResult, resourceOnly: true,
		doc:     "For a destroy guard: where its connection led when it was created. It holds no secret.",
		setWhen: func(c *Config) bool { return c.Guard },
	},
}

var pollObject = objectOf([]field[Poll]{
	{"attempt", numberResult, "The number of the poll, counting from 1.", func(p Poll) tftypes.Value { return count(&p.Attempt) }},
	{"row_count", numberResult, "The rows counted, or null after an error.", func(p Poll) tftypes.Value { return count(p.RowCount) }},
	{"passed", boolResult, "Whether the condition was met.", func(p Poll) tftypes.Value { return boolean(p.Passed) }},
})
