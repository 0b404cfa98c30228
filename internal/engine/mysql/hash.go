package mysql

import "terraform-provider-rowcount/internal/engine"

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
func (dialect) Hash(fields []engine.SQL) engine.SQL {
	// With no separator of its own, concat_ws is a concat that takes NULL for empty.
	return engine.Format("CAST(conv(left(sha2(concat_ws('', %s), 256), 15), 16, 10) AS SIGNED)", engine.Join(fields, ", '|', "))
}

func (dialect) Sum(hash engine.SQL) engine.SQL { return engine.Format("sum(%s)", hash) }
