package postgres

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"terraform-provider-rowcount/internal/engine"
)

// database is what the connections to one database share.
type database struct {
	// chosen are the URL's settings that are made in each transaction.
	chosen       []engine.Setting
	capabilities engine.Capabilities
	cannotUnlock atomic.Bool // the server has no advisory locks, or this role may not release them
}

type conn struct {
	pg          *pgconn.PgConn
	database    *database
	dialect     engine.Dialect
	rowSecurity bool
	discard     bool // the session may have been changed, or still be busy
}

func (c *conn) Dialect() engine.Dialect { return c.dialect }

// maxArgs is the protocol's limit.
const maxArgs = 1<<16 - 1

func (c *conn) Query(ctx context.Context, q engine.Query, sink engine.Sink) error {
	if err := q.CheckArgs(maxArgs); err != nil {
		return err
	}
	err := c.query(ctx, q, sink)
	if _, rejected := errors.AsType[guardError](err); !rejected {
		return err
	}
	all := c.settings(engine.Query{Timeout: q.Timeout, StableOrder: true, TextStyle: engine.ISOStyleInUTC})
	try := func(s engine.Setting) error { return c.transact(ctx, []engine.Setting{s}, nil, nil) }
	if err := c.database.capabilities.Learn("PostgreSQL "+c.pg.ParameterStatus("server_version"), all, try); err != nil {
		return err
	}
	return c.query(ctx, q, sink)
}

func (c *conn) query(ctx context.Context, q engine.Query, sink engine.Sink) error {
	if c.database.cannotUnlock.Load() && strings.Contains(strings.ToLower(q.SQL), "advisory") {
		c.discard = true // which is then the only way to release a lock
	}
	settings := c.database.capabilities.Supported(c.settings(q))
	s := statement{sql: q.SQL}
	s.args, s.types = parameters(q.Args)
	if style := c.pg.ParameterStatus("DateStyle"); style != "" && !strings.HasPrefix(style, "ISO") {
		formats, err := c.binaryDates(ctx, settings, s)
		if err != nil {
			return err
		}
		s.formats = formats
	}
	return c.transact(ctx, settings, &s, sink)
}

// settings are local to the transaction, which keeps a pooler's other clients safe.
func (c *conn) settings(q engine.Query) []engine.Setting {
	rowSecurity := engine.Setting{Name: "row_security", Value: "on"}
	if !c.rowSecurity {
		rowSecurity.Value = "off"
		rowSecurity.NeededTo = "notice rows that policies hide (with row_security = true, checks count what the role can see)"
	}
	settings := []engine.Setting{
		{Name: "extra_float_digits", Value: "3", NeededTo: "read every digit of a float"},
		rowSecurity,
		{Name: "statement_timeout", Value: strconv.FormatInt(min(q.ServerLimit().Milliseconds(), 1<<31-1), 10)},
		{Name: "jit", Value: "off"}, // compiling a count costs more than it saves
		{Name: "bytea_output", Value: "hex"},
	}
	if q.StableOrder {
		settings = append(settings, engine.Setting{Name: "max_parallel_workers_per_gather", Value: "0"}, engine.Setting{Name: "synchronize_seqscans", Value: "off"})
	}
	if c.pg.ParameterStatus("server_encoding") == "SQL_ASCII" { // such a database holds any bytes
		settings = append(settings, engine.Setting{Name: "client_encoding", Value: "SQL_ASCII"})
	}
	return slices.Concat(settings, c.database.chosen, styleSettings(q.TextStyle))
}

func styleSettings(style engine.TextStyle) []engine.Setting {
	if style == engine.SessionStyle {
		return nil
	}
	// "ISO" alone keeps the order in which the session reads a day and a month.
	settings := []engine.Setting{{Name: "DateStyle", Value: "ISO"}, {Name: "IntervalStyle", Value: "postgres"}}
	if style == engine.ISOStyleInUTC {
		settings = append(settings, engine.Setting{Name: "TimeZone", Value: "UTC"})
	}
	return settings
}

// binaryDates gives the formats that ask for a statement's dates in binary, for a session that would write them
// in a style that loses the zone. Changing DateStyle instead would change what the user's SQL means.
func (c *conn) binaryDates(ctx context.Context, settings []engine.Setting, s statement) ([]int16, error) {
	// The settings decide which tables the statement names.
	batch, _ := c.begin(settings)
	if err := c.pg.ExecBatch(ctx, batch).Close(); err != nil {
		return nil, c.fail(ctx, err, true)
	}
	description, err := c.pg.Prepare(ctx, "", s.sql, s.types)
	if err == nil {
		err = c.pg.Exec(ctx, "ROLLBACK").Close()
	}
	if err != nil {
		return nil, c.fail(ctx, err, false)
	}
	formats := make([]int16, len(description.Fields))
	for i, field := range description.Fields {
		formats[i] = formatOf(field.DataTypeOID)
	}
	return formats, nil
}

func (c *conn) Reusable() bool { return !c.discard && !c.pg.IsClosed() && c.pg.TxStatus() == 'I' }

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
