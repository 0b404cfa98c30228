package mysql

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/sqltext"
)

// severity is what a warning means for the result.
type severity uint8

const (
	doubtful severity = iota // a value was converted, cut or divided by zero, or we do not know the warning
	harmless
	cutShort
)

var (
	// GROUP_CONCAT or JSON_ARRAYAGG was cut, a value is over max_allowed_packet, LIMIT ROWS EXAMINED or
	// max_recursive_iterations was reached.
	cutShortCodes = []int64{1260, 1301, 1931}
	// A value was cut or is out of range. MariaDB gives these as notes when it thinks the loss is small.
	conversionCodes = []int64{1264, 1265, 1292, 1366}
	// Deprecated syntax, and an index that cannot be used.
	harmlessCodes = []int64{1287, 1554, 1681, 1739}
	// The same in MySQL's own range, which MariaDB uses for other things: deprecations, then optimizer hints and limits.
	harmlessMySQLCodes = []int64{
		3005, 3719, 3720, 3778, 3779, 3858, 3859, 3860, 3861, 3961, 3964, 3965, 4079, 4095, 4096, 4119, 4162, 4166,
		3123, 3124, 3125, 3126, 3127, 3128, 3170, 3515, 3614,
	}
)

func classify(level string, code int64, mariaDB bool) severity {
	switch {
	case level == "Error": // MariaDB's list outlives a statement that reads no table, so this is an earlier one's
		return harmless
	case slices.Contains(cutShortCodes, code):
		return cutShort
	case level == "Note" && !slices.Contains(conversionCodes, code):
		return harmless
	case slices.Contains(harmlessCodes, code), !mariaDB && slices.Contains(harmlessMySQLCodes, code):
		return harmless
	}
	return doubtful
}

// maxReported keeps a warning for each of a million rows from flooding the message.
const maxReported = 20

// reportWarnings costs a round trip, because the driver drops the count that comes with each result.
func (c *conn) reportWarnings(ctx context.Context, text sqltext.Text, sink engine.Sink) error {
	listed, err := c.rows(ctx, "SHOW WARNINGS")
	if err != nil {
		return err
	}
	var doubts []string
	for _, row := range listed {
		level, message := row[0].Text, row[2].Text
		code, _ := row[1].Int64()
		switch classify(level, code, c.server.isMariaDB()) {
		case cutShort:
			return engine.Errorf(engine.Failed, "the server cut the result short, as it is too large: %s (warning %d)", message, code)
		case doubtful:
			doubt := fmt.Sprintf("%s (warning %d)", message, code)
			if len(doubts) < maxReported && !slices.Contains(doubts, doubt) {
				doubts = append(doubts, doubt)
			}
		case harmless:
		}
	}
	unlisted, err := c.unlistedWarnings(ctx, int64(len(listed)))
	if err != nil {
		return err
	}
	if unlisted > 0 {
		doubt := fmt.Sprintf("%d warnings are not listed, because max_error_count is %d", unlisted, c.listedWarnings)
		if text.Has("group_concat") || text.Has("json_arrayagg") {
			return engine.Errorf(engine.Failed, "the server may have cut the result short: %s", doubt)
		}
		doubts = append(doubts, doubt)
	}
	for _, doubt := range doubts {
		c.discard = true // or MariaDB would give it again after a statement that reads no table
		sink.Warning(doubt)
	}
	return nil
}

// unlistedWarnings counts those that did not fit in the server's list.
func (c *conn) unlistedWarnings(ctx context.Context, listed int64) (int64, error) {
	if listed < c.listedWarnings {
		return 0, nil
	}
	rows, err := c.rows(ctx, "SHOW COUNT(*) WARNINGS")
	if err != nil {
		return 0, err
	}
	if len(rows) != 1 {
		return 0, engine.Errorf(engine.Failed, "the server did not say how many warnings it gave")
	}
	total, _ := rows[0][0].Int64()
	return total - listed, nil
}

// withWarningTally adds the number of its warnings to a count's columns, which saves asking for them when there
// are none. MariaDB reads it when the row is sent, after the scan; MySQL would give that of the statement before.
// It is the last column, because a subquery in the select list runs only when its turn comes.
func withWarningTally(count sqltext.Text) (string, bool) {
	if len(count.Tokens) == 0 || !count.Tokens[0].Is("select") || count.HasClause("union") {
		return "", false
	}
	var b strings.Builder
	depth, added := 0, false
	for i, token := range count.Tokens {
		switch {
		case token.Is("("):
			depth++
		case token.Is(")"):
			depth--
		case token.Is("from") && depth == 0 && !added && !count.Tokens[i-1].Is("."):
			b.WriteString(", IF(count(*) >= 0, @@warning_count, 1) ")
			added = true
		}
		b.WriteString(token.Text)
	}
	return b.String(), added
}

// warningTally takes that column off again.
type warningTally struct {
	engine.Sink
	none bool
}

func (t *warningTally) Columns(columns []engine.Column) bool {
	t.Sink.Columns(columns[:len(columns)-1])
	return true // the tally is a value
}

func (t *warningTally) Row(row []engine.Value) error {
	last := len(row) - 1
	t.none = row[last] == engine.Int(0)
	return t.Sink.Row(row[:last])
}
