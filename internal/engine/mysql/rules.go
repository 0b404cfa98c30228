package mysql

import (
	"slices"

	"terraform-provider-rowcount/internal/engine"
)

func (dialect) NotTrue(condition engine.SQL) engine.SQL {
	return engine.Format("(%s IS NOT TRUE)", condition)
}

// Age goes by UNIX_TIMESTAMP, which knows of daylight saving time, within the years that it covers. A zero date
// is no value.
func (dialect) Age(column engine.SQL) engine.SQL {
	newest := engine.Format("max(%s)", column)
	return engine.Format("CASE WHEN dayofmonth(%s) = 0 OR month(%s) = 0 THEN NULL "+
		"WHEN year(%s) BETWEEN 1971 AND 2037 THEN unix_timestamp(now(6)) - unix_timestamp(%s) ELSE timestampdiff(SECOND, %s, now()) END",
		slices.Repeat([]engine.SQL{newest}, 5)...)
}

func (dialect) CountDistinct(columns []engine.SQL) engine.SQL {
	return engine.Format("count(DISTINCT %s)", engine.Join(columns, ", "))
}

func (dialect) PrefersPrefilter() {}

// ConvertsSilently holds for a look-up in an index, where '1abc' finds 1.
func (dialect) ConvertsSilently() {}

func (dialect) Digest(text engine.SQL) engine.SQL { return engine.Format("unhex(sha2(%s, 256))", text) }
