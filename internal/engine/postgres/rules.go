package postgres

import "terraform-provider-rowcount/internal/engine"

func (dialect) NotTrue(condition engine.SQL) engine.SQL {
	return engine.Format("(%s IS NOT TRUE)", condition)
}

// Age subtracts numbers, because infinite timestamps cannot be subtracted.
func (dialect) Age(column engine.SQL) engine.SQL {
	return engine.Format("extract(epoch FROM now()) - extract(epoch FROM max(%s)::timestamptz)", column)
}

// CountDistinct is for one column only. Several would be sorted as a row value, which takes three times as long.
func (dialect) CountDistinct(columns []engine.SQL) engine.SQL {
	if len(columns) > 1 {
		return nil
	}
	return engine.Format("count(DISTINCT %s)", columns[0])
}

// PrefersNotExists holds because NOT IN runs its subquery for each row once that outgrows work_mem.
func (dialect) PrefersNotExists() {}
