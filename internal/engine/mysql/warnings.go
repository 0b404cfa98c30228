package mysql

import (
	"context"
	"strings"

	"terraform-provider-rowcount/internal/engine"
)

// Codes of warnings.
const (
	truncatedValue    = "1292"
	valueOverPacket   = "1301"
	rowsExaminedLimit = "1931"
)

// warnings costs a round trip, because the driver drops the count that comes with each result.
func (c *conn) warnings(ctx context.Context, sink engine.Sink) error {
	var shown engine.Result
	if err := c.query(ctx, "SHOW WARNINGS", nil, &shown); err != nil {
		return err
	}
	for _, row := range shown.Rows {
		level, code, message := row[0].Text, row[1].Text, row[2].Text
		// The list outlives a statement that reads no table, so errors and notes may be an earlier one's.
		if level == "Error" || (level == "Note" && code != truncatedValue) {
			continue
		}
		c.spoiled = true
		if code == valueOverPacket || code == rowsExaminedLimit {
			return engine.Errorf(engine.Failed, "the server cut the result short, as it is too large: %s", message)
		}
		sink.Warning(message + " (warning " + code + ")")
	}
	return nil
}

// tallied puts the number of its warnings before a count's columns. MariaDB reads it when the row is sent,
// after the scan; MySQL would give that of the statement before.
func tallied(count string) string {
	return "SELECT IF(count(*) >= 0, @@warning_count, 1), " + strings.TrimPrefix(count, "SELECT ")
}

// warningTally takes that column off again.
type warningTally struct {
	engine.Sink
	none bool
}

func (t *warningTally) Columns(columns []engine.Column) bool { return t.Sink.Columns(columns[1:]) }

func (t *warningTally) Row(row []engine.Value) error {
	t.none = row[0] == engine.Int(0)
	return t.Sink.Row(row[1:])
}
