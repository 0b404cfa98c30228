package mysql

import "terraform-provider-rowcount/internal/engine"

func (dialect) CanHash() bool { return true }

func (dialect) HashText(column engine.SQL, c engine.Column) engine.SQL {
	switch {
	case c.FloatBits > 0:
		mantissa, exponent := engine.FloatText(column, func(literal string) string { return literal + "e0" })
		return engine.Format("IF(%s = 0, '0', concat(CAST(%s AS SIGNED), 'p', CAST(%s AS SIGNED)))", column, mantissa, exponent)
	case c.Kind == engine.Number:
		return withoutTrailingZeros(engine.Format("concat(%s + 0)", column), c) // the sum drops ZEROFILL, and reads BIT
	case c.Kind == engine.Instant:
		return withoutTrailingZeros(engine.Format("trim(TRAILING 'Z' FROM %s)", column), c)
	case c.Kind == engine.Date, c.Kind == engine.Timestamp, c.Kind == engine.Time:
		return withoutTrailingZeros(engine.Format("concat(%s)", column), c)
	case c.Kind == engine.Bytes:
		return engine.Format("lower(hex(%s))", column)
	case c.Padded:
		return engine.Format("rtrim(CONVERT(%s USING utf8mb4))", column)
	}
	return engine.Format("CONVERT(%s USING utf8mb4)", column)
}

// withoutTrailingZeros leaves a text without a fraction alone, or 100 would become 1.
func withoutTrailingZeros(text engine.SQL, c engine.Column) engine.SQL {
	if !c.Fractional {
		return text
	}
	return engine.Format("trim(TRAILING '.' FROM trim(TRAILING '0' FROM %s))", text)
}

func (dialect) Prefixed(text engine.SQL) engine.SQL {
	return engine.Format("concat(char_length(%s), ':', %s)", text, text)
}

// Hash gives NULL, with a warning, for a text that is longer than max_allowed_packet.
func (dialect) Hash(texts []engine.SQL) engine.SQL {
	return engine.Format("CAST(conv(left(sha2(concat_ws('|', %s), 256), 15), 16, 10) AS SIGNED)", engine.Join(texts, ", "))
}

func (dialect) Sum(hash engine.SQL) engine.SQL { return engine.Format("sum(%s)", hash) }
