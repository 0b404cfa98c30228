package check

import (
	"cmp"
	"slices"

	"terraform-provider-rowcount/internal/argument"
	"terraform-provider-rowcount/internal/engine"
)

// maxResultBytes lets a result fit twice, as prior and as planned state, in one of Terraform's 256 MiB messages.
const maxResultBytes = 100 << 20

const (
	cellOverhead = 8 // about what the encoding adds to a name and a value
	mostWarnings = 5
)

// collector is a Sink with limits.
type collector struct {
	engine.Result
	countOnly bool
	enough    int64 // rows after which to stop; 0 for all
	most      int64 // rows beyond which tooMany is the answer
	tooMany   error
	copies    int // how often each row will stand in the results, if more than once

	count    int64
	bytes    int
	warnings []string
}

func (r *run) collectAtMost(what string) *collector {
	most := cmp.Or(r.MaxRows, DefaultMaxRows)
	return &collector{
		most:    int64(most),
		tooMany: argument.Named("max_rows").Errorf("there are more than %d %s; narrow the query, or raise max_rows", most, what),
	}
}

func (c *collector) Columns(columns []engine.Column) bool {
	c.Header = columns
	return !c.countOnly
}

func (c *collector) Row(row []engine.Value) error {
	if c.count++; c.tooMany != nil && c.count > c.most {
		return c.tooMany
	}
	if !c.countOnly {
		for i, v := range row {
			c.bytes += (len(c.Header[i].Name) + len(v.Text) + cellOverhead) * max(c.copies, 1)
		}
		if c.bytes > maxResultBytes {
			return engine.Errorf(engine.Failed, "the result is too large for Terraform (over %d MiB); select fewer rows or columns", maxResultBytes>>20)
		}
		c.Rows = append(c.Rows, row)
	}
	if c.count == c.enough {
		return errEnough
	}
	return nil
}

func (c *collector) Warning(text string) {
	if len(c.warnings) < mostWarnings && !slices.Contains(c.warnings, text) {
		c.warnings = append(c.warnings, text)
	}
}
