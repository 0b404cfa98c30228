package trino

import "terraform-provider-rowcount/internal/engine"

func (dialect) CanHash() bool { return true }

func (dialect) HashText(column engine.SQL, c engine.Column) engine.SQL {
	text := engine.Format("CAST(%s AS varchar)", column)
	switch {
	case c.FloatBits > 0:
		x := engine.Format("CAST(%s AS double)", column)
		mantissa, exponent := engine.FloatText(x, func(literal string) string { return literal + "e0" })
		return engine.Format("CASE WHEN %s = 0 THEN '0' WHEN NOT is_finite(%s) THEN CAST(%s AS varchar) "+
			"ELSE CAST(CAST(%s AS bigint) AS varchar) || 'p' || CAST(CAST(%s AS bigint) AS varchar) END", x, x, x, mantissa, exponent)
	case c.Integer, c.Kind == engine.Date, c.Kind == engine.UUID, c.Type == "VARCHAR":
		return text
	case c.Kind == engine.Instant:
		return withoutTrailingZeros(engine.Format("replace(%s, ' UTC')", text))
	case c.Kind == engine.Number, c.Kind == engine.Timestamp, c.Kind == engine.Time:
		return withoutTrailingZeros(text)
	case c.Kind == engine.Bool:
		return engine.Format("CAST(CAST(%s AS integer) AS varchar)", column)
	case c.Kind == engine.Bytes:
		return engine.Format("lower(to_hex(%s))", column)
	case c.Kind == engine.JSON:
		return engine.Format("json_format(%s)", column)
	case c.Padded:
		return engine.Format("rtrim(%s, ' ')", text)
	}
	return nil // an array, a map or a row, whose text only the client makes
}

func withoutTrailingZeros(text engine.SQL) engine.SQL {
	return engine.Format("IF(strpos(%s, '.') > 0, rtrim(rtrim(%s, '0'), '.'), %s)", text, text, text)
}

func (dialect) Length(text engine.SQL) engine.SQL {
	return engine.Format("CAST(length(to_utf8(%s)) AS varchar)", text)
}

// Hash joins an array, because a function takes few arguments.
func (dialect) Hash(fields []engine.SQL) engine.SQL {
	return engine.Format("bitwise_right_shift(from_big_endian_64(substr(sha256(to_utf8(array_join(ARRAY[%s], '|', ''))), 1, 8)), 4)", engine.Join(fields, ", "))
}

// Sum would overflow as a bigint.
func (dialect) Sum(hash engine.SQL) engine.SQL {
	return engine.Format("sum(CAST(%s AS decimal(19)))", hash)
}
