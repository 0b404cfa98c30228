package postgres

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-rowcount/internal/engine"
)

func (d dialect) CanHash() bool { return d.canHash }

// canHash needs trim_scale, which came with version 13, dates in the ISO style, and text that is counted in characters.
func canHash(setting func(name string) string) bool {
	var major int
	_, _ = fmt.Sscanf(setting("server_version"), "%d", &major) // 0 if it is no number
	return major >= 13 && strings.HasPrefix(setting("DateStyle"), "ISO") && setting("server_encoding") != "SQL_ASCII"
}

func (dialect) HashText(column engine.SQL, c engine.Column) engine.SQL {
	format := "%s::text"
	switch {
	case c.FloatBits > 0:
		x := engine.Format("%s::float8", column)
		mantissa, exponent := engine.FloatText(x, func(literal string) string { return literal + "::float8" })
		return engine.Format("CASE WHEN %s = 0 THEN '0' WHEN %s IN ('NaN', 'Infinity', '-Infinity') THEN %s::text "+
			"ELSE (%s)::int8::text || 'p' || %s::int::text END", x, x, x, mantissa, exponent)
	case c.Kind == engine.Number && !c.Integer && c.Type != oidType:
		format = "trim_scale(%s)::text"
	case c.Kind == engine.Bool:
		format = "%s::int::text"
	case c.Kind == engine.Instant:
		format = "(%s AT TIME ZONE 'UTC')::text"
	case c.Kind == engine.Bytes:
		format = "encode(%s, 'hex')"
	case c.Kind == engine.Text && c.Type != textType:
		// A cast may differ from the text that clients get, as it does for inet.
		return engine.Format("CASE WHEN num_nulls(%s) = 0 THEN concat(%s) END", column, column)
	}
	return engine.Format(format, column)
}

func (dialect) Prefixed(text engine.SQL) engine.SQL {
	return engine.Format(`length(%s)::text || ':' || %s COLLATE "C"`, text, text)
}

// maxArguments is what a function call takes, less the separator.
const maxArguments = 99

func (dialect) Hash(texts []engine.SQL) engine.SQL {
	return engine.Format("('x' || encode(sha256(convert_to(%s, 'UTF8')), 'hex'))::bit(60)::int8", joined(texts))
}

func joined(texts []engine.SQL) engine.SQL {
	if len(texts) <= maxArguments {
		return engine.Format("concat_ws('|', %s)", engine.Join(texts, ", "))
	}
	var parts []engine.SQL
	for chunk := range slices.Chunk(texts, maxArguments) {
		parts = append(parts, joined(chunk))
	}
	return joined(parts)
}

func (dialect) Sum(hash engine.SQL) engine.SQL { return engine.Format("sum(%s)", hash) }
