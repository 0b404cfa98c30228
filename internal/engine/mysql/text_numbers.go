package mysql

// MySQL often gives no warning when it reads text as a number, so that '1,500' is silently 1. That holds for a TEXT
// or BLOB column, for the result of COALESCE or of a subquery, and in 8.0 for some values of a VARCHAR. It does warn
// about CONCAT(x) + 0, and mostly about CONCAT(x), which is the same text. So a statement that seems to read text as
// a number is run a second time in such a form, only for its warnings. A wrong guess costs time and changes no result.

import (
	"context"
	"math"
	"slices"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/sqltext"
)

// silentOnMariaDB are the only forms in which MariaDB was found not to warn.
var silentOnMariaDB = [][]string{{"all", "("}, {"any", "("}, {"some", "("}, {"sum", "(", "distinct"}, {"avg", "(", "distinct"}}

func (s *server) mayConvertSilently(text sqltext.Text) bool {
	return !s.isMariaDB() || slices.ContainsFunc(silentOnMariaDB, func(words []string) bool { return text.Has(words...) })
}

func (c *conn) reportTextUsedAsNumbers(ctx context.Context, q engine.Query, text sqltext.Text, sink engine.Sink) error {
	if !c.server.mayConvertSilently(text) {
		return nil
	}
	uses, err := c.database.columns.numericUses(ctx, c.wire, c.dialect.readTerms(text, q.Args))
	if err != nil || len(uses) == 0 {
		return err
	}
	again := statement{sql: c.sqlToSend(q, withWarnings(text, uses)), args: q.Args}
	err = c.query(ctx, again, &discarder{rowsLeft: math.MaxInt64})
	if err != nil && c.driver.IsValid() && engine.FaultOf(err) != engine.TimedOut {
		return nil // the guess made the statement invalid, as it can under ONLY_FULL_GROUP_BY
	}
	if err != nil {
		return err
	}
	return c.reportWarnings(ctx, text, sink)
}
