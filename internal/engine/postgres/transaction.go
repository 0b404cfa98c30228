package postgres

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"terraform-provider-rowcount/internal/engine"
)

// statement is a query as the extended protocol takes it, which is one statement only.
type statement struct {
	sql     string
	args    [][]byte
	types   []uint32
	formats []int16
}

// guardError is the server's answer to the read-only transaction or its settings. The query has not run.
type guardError struct{ error }

func (e guardError) Unwrap() error { return e.error }

// begin starts a batch, and tells how many statements it holds.
func (c *conn) begin(settings []engine.Setting) (*pgconn.Batch, int) {
	calls := make([]string, len(settings))
	values := make([][]byte, 0, 2*len(settings))
	for i, s := range settings {
		calls[i] = fmt.Sprintf("pg_catalog.set_config($%d,$%d,true)", 2*i+1, 2*i+2)
		values = append(values, []byte(s.Name), []byte(s.Value))
	}
	var batch pgconn.Batch
	batch.ExecParams("BEGIN READ ONLY", nil, nil, nil, nil)
	batch.ExecParams("SELECT "+strings.Join(calls, ","), values, nil, nil, nil)
	// Before release 11, a new statement_timeout holds within a batch only after a command of the transaction.
	if strings.HasPrefix(c.pg.ParameterStatus("server_version"), "10.") {
		batch.ExecParams("SAVEPOINT guarded", nil, nil, nil, nil)
		return &batch, 3
	}
	return &batch, 2
}

// transact sends the guards, the statement (which may be nil) and the rollback in one round trip.
func (c *conn) transact(ctx context.Context, settings []engine.Setting, s *statement, sink engine.Sink) error {
	ctx, abandon := context.WithCancel(ctx)
	defer abandon()
	batch, guardStatements := c.begin(settings)
	rollbackAt := guardStatements
	if s != nil {
		batch.ExecParams(s.sql, s.args, s.types, nil, s.formats)
		rollbackAt++
	}
	results := c.pg.ExecBatch(ctx, c.withRollback(batch))
	succeeded := 0
	for results.NextResult() {
		reader := results.ResultReader()
		if s != nil && succeeded == guardStatements {
			if err := stream(reader, sink); err != nil {
				c.discard = true
				abandon()
				_ = c.pg.Conn().SetDeadline(time.Now()) // or Close would read every remaining row
				_ = results.Close()
				return err
			}
		}
		if _, err := reader.Close(); err != nil {
			break // the batch reports the same error
		}
		succeeded++
	}
	err := results.Close()
	switch {
	case err == nil:
		return nil
	case succeeded > rollbackAt:
		c.unlockFailed(err)
		return nil
	}
	return c.fail(ctx, err, succeeded < guardStatements)
}

func (c *conn) withRollback(batch *pgconn.Batch) *pgconn.Batch {
	batch.ExecParams("ROLLBACK", nil, nil, nil, nil)
	if !c.database.cannotUnlock.Load() {
		batch.ExecParams("SELECT pg_catalog.pg_advisory_unlock_all()", nil, nil, nil, nil) // these outlive a rollback
	}
	return batch
}

// unlockFailed leaves the result standing: closing the session releases its locks too.
func (c *conn) unlockFailed(err error) {
	c.discard = true
	if engine.FaultOf(queryError(err)) == engine.Failed {
		c.database.cannotUnlock.Store(true)
	}
}

// fail ends the transaction, because an error skips the rest of its batch.
func (c *conn) fail(ctx context.Context, cause error, inGuard bool) error {
	if !c.pg.IsClosed() && c.pg.ExecBatch(ctx, c.withRollback(&pgconn.Batch{})).Close() != nil {
		c.discard = true
	}
	err := queryError(cause)
	if inGuard && engine.FaultOf(err) == engine.Failed {
		return guardError{err}
	}
	return err
}
