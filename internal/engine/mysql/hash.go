package mysql

import (
	"strings"

	"terraform-provider-rowcount/internal/engine"
)

func (dialect) CanHash() bool { return true }

func (dialect) HashText(column engine.SQL, c engine.Column) engine.SQL {
	switch {
	case c.FloatBits > 0:
		mantissa, exponent := engine.FloatText(column, func(literal string) string { return literal + "e0" })
		return engine.Format("IF(%s = 0, '0', concat(CAST(%s AS SIGNED), 'p', CAST(%s AS SIGNED)))", column, mantissa, exponent)
	case c.Kind == engine.Number:
		return withoutTrailingZeros(engine.Format("(%s + 0)", column), c) // the sum drops ZEROFILL, and reads BIT
	case c.Kind == engine.Instant:
		return withoutTrailingZeros(engine.Format("trim(TRAILING 'Z' FROM %s)", column), c)
	case c.Kind == engine.Date, c.Kind == engine.Timestamp, c.Kind == engine.Time:
		return withoutTrailingZeros(column, c)
	case c.Kind == engine.Bytes:
		return engine.Format("lower(hex(%s))", column)
	}
	if c.Charset != "utf8mb4" {
		column = engine.Format("CONVERT(%s USING utf8mb4)", column)
	}
	if c.Padded {
		return engine.Format("rtrim(%s)", column)
	}
	return column
}

// withoutTrailingZeros leaves a text without a fraction alone, or 100 would become 1.
func withoutTrailingZeros(text engine.SQL, c engine.Column) engine.SQL {
	if !c.Fractional {
		return text
	}
	return engine.Format("trim(TRAILING '.' FROM trim(TRAILING '0' FROM %s))", text)
}

func (dialect) Length(text engine.SQL) engine.SQL { return engine.Format("length(%s)", text) }

// Hash gives NULL, with a warning, for a row that is longer than max_allowed_packet.
func (d dialect) Hash(fields []engine.SQL) engine.SQL {
	return engine.Format("CAST(conv(left(sha2(%s, 256), 15), 16, 10) AS SIGNED)", d.RowText(fields))
}

// RowText uses concat_ws with no separator of its own, which is a concat that takes NULL for empty.
func (dialect) RowText(fields []engine.SQL) engine.SQL {
	return engine.Format("concat_ws('', %s)", engine.Join(fields, ", '|', "))
}

func (dialect) Sum(hash engine.SQL) engine.SQL { return engine.Format("sum(%s)", hash) }

func (dialect) RowsDigest(row engine.SQL) engine.SQL {
	return engine.Format("sha2(group_concat(%s SEPARATOR '|'), 256)", row)
}

func (dialect) MayCutRows() bool { return true }

// withLongAggregates raises the limit of GROUP_CONCAT to 32 MiB for one SELECT, and leaves the session's as it is.
func (s *server) withLongAggregates(query string) string {
	const limit = "group_concat_max_len = 33554432"
	if s.isMariaDB() {
		return "SET STATEMENT " + limit + " FOR " + query
	}
	return strings.Replace(query, "SELECT", "SELECT /*+ SET_VAR("+limit+") */", 1)
}
