package tfmodel

import (
	"cmp"
	"strings"

	"terraform-provider-rowcount/internal/compare"
	"terraform-provider-rowcount/internal/report"
	"terraform-provider-rowcount/internal/sqltext"
)

const longestDefaultName = 60

// nameCheck gives a check its default name, and its summary a subject.
func (c *Config) nameCheck(query, _ sqltext.Text) {
	c.Name = cmp.Or(c.Name, report.Shorten(query.Outline(), longestDefaultName), c.Check.Table.String())
	c.Check.Name = c.Name
}

// nameComparison is nameCheck for a comparison.
func (c *Config) nameComparison() {
	c.Name = cmp.Or(c.Name, sideName(c.Comparison.Source, "source")+" against "+sideName(c.Comparison.Target, "target"))
	c.Comparison.Name = c.Name
}

func sideName(side compare.Side, fallback string) string {
	return cmp.Or(strings.Trim(side.Database+"."+side.Schema, "."), fallback)
}
