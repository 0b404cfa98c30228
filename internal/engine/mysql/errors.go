package mysql

import (
	"errors"
	"strings"

	"github.com/go-sql-driver/mysql"

	"terraform-provider-rowcount/internal/engine"
)

var faults = map[uint16]engine.Fault{
	1040: engine.Busy,            // too many connections
	1203: engine.Busy,            // of this user
	1045: engine.Denied,          // access denied
	1698: engine.Denied,          // and no password given
	1053: engine.Unreachable,     // shutting down
	1927: engine.Unreachable,     // connection killed
	4031: engine.Unreachable,     // idle for too long
	1205: engine.TimedOut,        // waiting for a lock
	1049: engine.MissingTable,    // unknown database
	1102: engine.MissingTable,    // impossible database name
	1103: engine.MissingTable,    // impossible table name
	1109: engine.MissingTable,    // unknown in information_schema
	1146: engine.MissingTable,    // no such table
	1142: engine.HiddenTable,     // command denied
	1054: engine.MissingColumn,   // unknown column
	1060: engine.DuplicateColumn, // duplicate column name
	1166: engine.DuplicateColumn, // an expression too long to be a column's name
}

func connectError(err error) error {
	server, ok := errors.AsType[*mysql.MySQLError](err)
	switch {
	case errors.Is(err, mysql.ErrNoTLS):
		return engine.Errorf(engine.NoTLS, "the server does not speak TLS")
	case errors.Is(err, mysql.ErrCleartextPassword):
		return engine.Errorf(engine.Failed, "this account takes its password in clear text, which is allowed only over TLS")
	case errors.Is(err, mysql.ErrUnknownPlugin), errors.Is(err, mysql.ErrOldPassword):
		return engine.Errorf(engine.Failed, "%w", err)
	case !ok:
		return engine.Errorf(engine.Unreachable, "%w", err)
	case faults[server.Number] == engine.MissingTable:
		return describe(engine.Unreachable, server)
	}
	return describe(faultOf(server), server)
}

// faultOf tells an account's limit on open connections, which frees up, from its hourly quotas.
func faultOf(e *mysql.MySQLError) engine.Fault {
	const accountLimit = 1226
	if e.Number == accountLimit && strings.Contains(e.Message, "max_user_connections") {
		return engine.Busy
	}
	return faults[e.Number]
}

func (w *wire) queryError(err error) error {
	server, ok := errors.AsType[*mysql.MySQLError](err)
	switch {
	case w.socket.sinceRow > engine.MaxRowBytes:
		return engine.ErrRowTooLarge
	case ok:
		return describe(faults[server.Number], server)
	case errors.Is(err, mysql.ErrPktTooLarge):
		return err
	}
	return engine.Lost(err)
}

func describe(fault engine.Fault, e *mysql.MySQLError) error {
	return engine.Errorf(fault, "%s (error %d)", e.Message, e.Number)
}
