package postgres

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"terraform-provider-rowcount/internal/engine"
)

type conn struct {
	pg          *pgconn.PgConn
	dialect     engine.Dialect
	rowSecurity bool
	spoiled     bool
}

func (c *conn) Dialect() engine.Dialect { return c.dialect }

// Query sends the statement and its guards in one round trip. The extended protocol takes one statement
// only, and every setting is local to the transaction, which keeps PgBouncer's other clients safe.
func (c *conn) Query(ctx context.Context, q engine.Query, sink engine.Sink) error {
	ctx, abandon := context.WithCancel(ctx)
	defer abandon()
	args, types := parameters(q.Args)
	formats, err := c.resultFormats(ctx, q.SQL, types)
	if err != nil {
		return queryError(err)
	}
	var batch pgconn.Batch
	batch.ExecParams("BEGIN READ ONLY", nil, nil, nil, nil)
	batch.ExecParams(c.settings(q), nil, nil, nil, nil)
	const ahead = 2
	batch.ExecParams(q.SQL, args, types, nil, formats)
	results := c.pg.ExecBatch(ctx, cleanUp(&batch))
	for i := 0; results.NextResult(); i++ {
		reader := results.ResultReader()
		if i == ahead {
			if err := stream(reader, sink); err != nil {
				c.spoiled = true
				abandon()
				_ = c.pg.Conn().SetDeadline(time.Now()) // or Close would read every remaining row
				_ = results.Close()
				return err
			}
		}
		_, _ = reader.Close() // the batch reports the same error
	}
	if err := results.Close(); err != nil {
		// An error skips the rest of the batch.
		if !c.pg.IsClosed() && c.pg.ExecBatch(ctx, cleanUp(&pgconn.Batch{})).Close() != nil {
			c.spoiled = true
		}
		return queryError(err)
	}
	return nil
}

func cleanUp(batch *pgconn.Batch) *pgconn.Batch {
	batch.ExecParams("ROLLBACK", nil, nil, nil, nil)
	batch.ExecParams("SELECT pg_catalog.pg_advisory_unlock_all()", nil, nil, nil, nil) // these outlive a rollback
	return batch
}

func (c *conn) settings(q engine.Query) string {
	var b strings.Builder
	set := func(name, value string) { fmt.Fprintf(&b, ",pg_catalog.set_config('%s','%s',true)", name, value) }
	set("statement_timeout", fmt.Sprint(min(q.ServerLimit().Milliseconds(), 1<<31-1)))
	set("row_security", fmt.Sprint(c.rowSecurity))
	set("jit", "off") // compiling a count costs more than it saves
	set("extra_float_digits", "3")
	set("bytea_output", "hex")
	if q.StableOrder {
		set("max_parallel_workers_per_gather", "0")
		set("synchronize_seqscans", "off")
	}
	if c.pg.ParameterStatus("server_encoding") == "SQL_ASCII" {
		set("client_encoding", "SQL_ASCII") // such a database holds any bytes
	}
	return "SELECT " + b.String()[1:]
}

// resultFormats asks for dates in binary when the session would write them in a style that loses the zone.
// Changing DateStyle instead would change what the user's SQL means.
func (c *conn) resultFormats(ctx context.Context, sql string, types []uint32) ([]int16, error) {
	if style := c.pg.ParameterStatus("DateStyle"); style == "" || strings.HasPrefix(style, "ISO") {
		return nil, nil
	}
	description, err := c.pg.Prepare(ctx, "", sql, types)
	if err != nil {
		return nil, err
	}
	formats := make([]int16, len(description.Fields))
	for i, field := range description.Fields {
		formats[i] = formatOf(field.DataTypeOID)
	}
	return formats, nil
}

func (c *conn) Reusable() bool { return !c.spoiled && !c.pg.IsClosed() && c.pg.TxStatus() == 'I' }

// Close waits for the cancel request that pgx sends for an abandoned query, which an exit would cut off.
func (c *conn) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = c.pg.Close(ctx)
	select {
	case <-c.pg.CleanupDone():
	case <-ctx.Done():
	}
	_ = c.pg.Conn().Close()
}
