package postgres

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-rowcount/internal/engine"
)

func (d dialect) CanHash() bool { return d.canHash }

// canHash needs trim_scale, which came with version 13, dates in the ISO style, and text whose encoding is known.
func canHash(setting func(name string) string) bool {
	var major int
	_, _ = fmt.Sscanf(setting("server_version"), "%d", &major) // 0 if it is no number
	return major >= 13 && strings.HasPrefix(setting("DateStyle"), "ISO") && setting("server_encoding") != "SQL_ASCII"
}

// HashText leaves most columns as they are: concat writes them more quickly than a cast does.
func (dialect) HashText(column engine.SQL, c engine.Column) engine.SQL {
	switch {
	case c.FloatBits > 0:
		x := engine.Format("%s::float8", column)
		mantissa, exponent := engine.FloatText(x, func(literal string) string { return literal + "::float8" })
		return engine.Format("CASE WHEN %s = 0 THEN '0' WHEN abs(%s) < 'Infinity' THEN concat((%s)::int8, 'p', %s::int) ELSE %s::text END",
			x, x, mantissa, exponent, x)
	case c.Kind == engine.Number && !c.Integer && c.Type != oidType:
		return engine.Format("trim_scale(%s)", column)
	case c.Kind == engine.Bool:
		return engine.Format("%s::int", column)
	case c.Kind == engine.Instant:
		return engine.Format("(%s AT TIME ZONE 'UTC')", column)
	case c.Kind == engine.Bytes:
		return engine.Format("encode(%s, 'hex')", column)
	case c.Padded:
		return engine.Format("%s::text", column)
	}
	return column
}

// Length relies on textsend, which gives the client's encoding, and that is UTF-8.
func (d dialect) Length(text engine.SQL) engine.SQL {
	if d.storesUTF8 {
		return engine.Format("octet_length(%s::text)", text)
	}
	return engine.Format("octet_length(textsend(%s::text))", text)
}

func (d dialect) Hash(fields []engine.SQL) engine.SQL {
	return engine.Format("('x' || encode(substr(sha256(%s), 1, 8), 'hex'))::bit(60)::int8", d.RowText(fields))
}

func (dialect) RowText(fields []engine.SQL) engine.SQL {
	return engine.Format("textsend(%s)", joined(fields))
}

// maxFields, with their separators, fit in the 100 arguments that a function takes.
const maxFields = 50

// joined uses concat, which takes NULL for empty. Unlike format, it looks up how to write each type only once.
func joined(fields []engine.SQL) engine.SQL {
	if len(fields) <= maxFields {
		return engine.Format("concat(%s)", engine.Join(fields, ", '|', "))
	}
	var parts []engine.SQL
	for chunk := range slices.Chunk(fields, maxFields) {
		parts = append(parts, joined(chunk))
	}
	return joined(parts)
}

func (dialect) Sum(hash engine.SQL) engine.SQL { return engine.Format("sum(%s)", hash) }

// PackedRow holds the type and the length of each value.
func (dialect) PackedRow(columns []engine.SQL) engine.SQL {
	return engine.Format("record_send(ROW(%s))", engine.Join(columns, ", "))
}

// RowsDigest bounds the server's memory by taking a long row's own hash in its place. No row starts with the byte 255.
func (dialect) RowsDigest(row engine.SQL) engine.SQL {
	bounded := engine.Format("CASE WHEN length(%s) <= 1024 THEN %s ELSE decode('ff', 'hex') || sha256(%s) END", row, row, row)
	return engine.Format("encode(sha256(string_agg(%s, '|')), 'hex')", bounded)
}

func (dialect) MayCutRows() bool { return false }
