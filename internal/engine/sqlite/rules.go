package sqlite

import "terraform-provider-rowcount/internal/engine"

func (dialect) NotTrue(condition engine.SQL) engine.SQL {
	return engine.Format("(%s IS NOT TRUE)", condition)
}

// Age reads each value that is written as a date. Numbers, and the word "now", are not taken for one.
func (dialect) Age(column engine.SQL) engine.SQL {
	return engine.Format("unixepoch('now', 'subsec') - max(CASE WHEN substr(%s, 5, 1) = '-' THEN unixepoch(%s, 'subsec') END)", column, column)
}
