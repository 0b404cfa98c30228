package catalog

import (
	"slices"
	"strings"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/sqltext"
)

// Name is a table as the user wrote it.
type Name struct{ Schema, Table string }

func (n Name) String() string {
	if n.Schema == "" {
		return strings.TrimSpace(n.Table)
	}
	return strings.TrimSpace(n.Schema) + "." + strings.TrimSpace(n.Table)
}

// Readings are the paths that the name may stand for, the likeliest first.
func (n Name) Readings(dialect engine.Dialect) [][]string {
	var readings [][]string
	if n.Schema == "" {
		split := sqltext.SplitName(n.Table)
		if tableParts, _ := dialect.NameParts(); len(split) > tableParts {
			split = []string{strings.TrimSpace(n.Table)}
		}
		readings = [][]string{split, {n.Table}}
		if len(split) == 1 && split[0] == strings.TrimSpace(n.Table) {
			slices.Reverse(readings)
		}
	}
	for _, schema := range schemaReadings(n.Schema, dialect) {
		for _, table := range spellings(n.Table) {
			readings = append(readings, append(slices.Clone(schema), table))
		}
	}
	return slices.CompactFunc(readings, slices.Equal)
}

func schemaReadings(written string, dialect engine.Dialect) (readings [][]string) {
	_, schemaParts := dialect.NameParts()
	if split := sqltext.SplitName(written); len(split) > 1 && len(split) <= schemaParts {
		return [][]string{split}
	}
	for _, schema := range spellings(written) {
		if schema != "" {
			readings = append(readings, []string{schema})
		}
	}
	return readings
}

// Bare is one name without the spaces or quotes that a user may have put around it.
func Bare(written string) string {
	if split := sqltext.SplitName(written); len(split) == 1 {
		return split[0]
	}
	return strings.TrimSpace(written)
}

// spellings are one name as it stands, and without spaces or quotes around it.
func spellings(written string) []string { return slices.Compact([]string{written, Bare(written)}) }
