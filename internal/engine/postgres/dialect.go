package postgres

import (
	"strconv"

	"terraform-provider-rowcount/internal/engine"
)

type dialect struct {
	language
	canHash, storesUTF8 bool
}

var (
	_ engine.Planner         = dialect{}
	_ engine.DistinctCounter = dialect{}
	_ engine.Hasher          = dialect{}
	_ engine.Digester        = dialect{}
	_ engine.RowPacker       = dialect{}
	_ engine.AntiJoiner      = dialect{}
	_ engine.RowEvaluator    = dialect{}
)

// newDialect takes the settings that the server reports at login.
func newDialect(setting func(name string) string) dialect {
	return dialect{
		language:   newLanguage(setting("standard_conforming_strings") == "off"),
		canHash:    canHash(setting),
		storesUTF8: setting("server_encoding") == "UTF8",
	}
}

func (dialect) NameParts() (table, schema int) { return 3, 1 }

// maxNameBytes is where the server cuts a name, with only a notice.
const maxNameBytes = 63

func (language) NameFits(name string) bool { return len(name) <= maxNameBytes }

func (dialect) Placeholder(n int, _ engine.Value) string { return "$" + strconv.Itoa(n) }

func (dialect) Limit(query engine.SQL, n, skipped int64) engine.SQL {
	return engine.WithLimit(query, n, skipped)
}

func (dialect) CountIf(condition engine.SQL) engine.SQL {
	return engine.Format("count(*) FILTER (WHERE %s)", condition)
}

func (dialect) ExactText(column engine.SQL) engine.SQL {
	return engine.Format(`%s::text COLLATE "C"`, column)
}

// Evaluate qualifies the function, which version 10 would else take for a column named count.
func (dialect) Evaluate(column engine.SQL) engine.SQL {
	return engine.Format("pg_catalog.count(%s)", column)
}

func (d dialect) EvaluateRow(alias string) engine.SQL { return d.Evaluate(engine.Raw(alias + ".*")) }

// MaxAggregates is below the 1,664 entries that a select list may have.
func (dialect) MaxAggregates() int { return 1600 }
