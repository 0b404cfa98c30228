package trino

import "terraform-provider-rowcount/internal/engine"

func (dialect) NotTrue(condition engine.SQL) engine.SQL {
	return engine.Format("(NOT coalesce(%s, false))", condition)
}

func (dialect) Age(column engine.SQL) engine.SQL {
	return engine.Format("to_unixtime(current_timestamp) - to_unixtime(CAST(max(%s) AS timestamp with time zone))", column)
}
