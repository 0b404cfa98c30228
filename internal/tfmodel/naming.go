package tfmodel

import (
	"cmp"
	"regexp"
	"strings"

	"terraform-provider-rowcount/internal/compare"
	"terraform-provider-rowcount/internal/report"
	"terraform-provider-rowcount/internal/sqltext"
)

// longestExcerpt is the most characters of a query, or of a condition, that a name or a summary shows.
const longestExcerpt = 60

// nameCheck gives a check its default name, and its summary a subject. The subject always tells of the filter,
// since "payment has 1 row" would be taken for the size of the table.
func (c *Config) nameCheck(query, where sqltext.Text) {
	s := c.Check
	switch {
	case c.Name != "":
		s.Name = c.Name
	case s.SQL != "":
		s.Name = excerpt(s.SQL, query)
	default:
		s.Name = s.Table.String()
	}
	if s.Where != "" {
		s.Name += " (where " + excerpt(s.Where, where) + ")"
	}
	c.Name = cmp.Or(c.Name, s.Name)
}

var (
	// doubleQuoted is a string in MySQL, and a name elsewhere.
	doubleQuoted = regexp.MustCompile(`"(?:[^"]|"")*"?`)
	// ambiguousStart opens a comment in MySQL, or a string in PostgreSQL, and neither elsewhere.
	ambiguousStart = regexp.MustCompile(`#|\$[\pL\pN_]*\$`)
)

// excerpt is the start of some SQL, without anything that some engine would read as a string: it may be a secret.
// The text was parsed offline by one engine's rules, which need not be those of the engine that will run it.
func excerpt(written string, text sqltext.Text) string {
	outline := doubleQuoted.ReplaceAllString(text.Outline(), "'...'")
	if at := ambiguousStart.FindStringIndex(outline); at != nil {
		outline = outline[:at[0]] + "..."
	}
	// Engines disagree on whether an escaped quote ends a string.
	escapesAQuote := strings.Contains(written, `\'`) || strings.Contains(written, `\"`)
	if at := strings.IndexByte(outline, '\''); escapesAQuote && at >= 0 {
		outline = outline[:at] + "..."
	}
	return report.Shorten(outline, longestExcerpt)
}

// nameComparison is nameCheck for a comparison.
func (c *Config) nameComparison() {
	c.Name = cmp.Or(c.Name, sideName(c.Comparison.Source, "source")+" against "+sideName(c.Comparison.Target, "target"))
	c.Comparison.Name = c.Name
}

func sideName(side compare.Side, fallback string) string {
	return cmp.Or(strings.Trim(side.Database+"."+side.Schema, "."), fallback)
}

// Qualifier is what may tell a gate from others of the same name, such as "in eu, by day, at least 3". It may be "".
func (c *Config) Qualifier() string {
	if c.Check == nil {
		return ""
	}
	var phrases []string
	if key := c.Databases[0].Key; key != "" {
		phrases = append(phrases, "in "+key)
	}
	if c.Check.GroupBy != nil {
		phrases = append(phrases, "by "+strings.Join(c.Check.GroupBy, " and "))
	}
	if c.Check.ValueColumn != "" {
		phrases = append(phrases, "value of "+c.Check.ValueColumn)
	}
	if len(c.Check.Limits) > 0 {
		phrases = append(phrases, c.Check.Limits.String())
	}
	return strings.Join(phrases, ", ")
}
