package engine

import "context"

// UnlessFalseZero turns an estimate of 0 into Null if the table, whose name is quoted, has a row. Statistics that
// were gathered before a table was loaded say 0 until they are gathered again.
func UnlessFalseZero(ctx context.Context, run Runner, table string, estimate Value) (Value, error) {
	if estimate != Int(0) {
		return estimate, nil
	}
	row, err := Single(ctx, run, WithLimit(Raw("SELECT 1 FROM "+table), 1, 0))
	if err != nil || row.Kind != Null {
		return Value{}, err
	}
	return estimate, nil
}
