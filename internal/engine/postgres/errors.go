package postgres

import (
	"errors"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"terraform-provider-rowcount/internal/engine"
)

func connectError(err error) error {
	server, ok := errors.AsType[*pgconn.PgError](err)
	switch {
	case !ok && strings.Contains(err.Error(), "server refused TLS"): // pgx gives this one no type
		return engine.Errorf(engine.NoTLS, "the server does not speak TLS")
	case !ok && breaksRequirement(err):
		return engine.Errorf(engine.Failed, "%w", errors.Unwrap(err))
	case !ok:
		return engine.Errorf(engine.Unreachable, "%w", errors.Unwrap(err))
	}
	fault := engine.Failed
	switch code := server.Code; {
	case isFull(server):
		fault = engine.Busy
	case code == "28000" && server.Routine == "ClientAuthentication": // no line of pg_hba.conf lets us in
		fault = engine.NotAdmitted
	case code[:2] == "28", code == "08P01" && strings.Contains(server.Message, "authentication failed"):
		fault = engine.Denied
	case code == "3D000", code[:2] == "57", code[:2] == "08" && !strings.Contains(server.Message, "startup parameter"):
		fault = engine.Unreachable
	}
	return describe(fault, server)
}

// breaksRequirement reports a server that does not log in as the URL demands. pgx gives these errors no type.
func breaksRequirement(err error) bool {
	return slices.ContainsFunc([]string{"channel binding", "require_auth", "sslcertmode"}, func(words string) bool {
		return strings.Contains(err.Error(), words)
	})
}

// isFull reads the poolers' words, because PgBouncer uses one code for every refusal, and Supavisor another.
func isFull(e *pgconn.PgError) bool {
	message := strings.ToLower(e.Message)
	return e.Code == "53300" ||
		e.Code == "08P01" && strings.Contains(message, "no more connections") ||
		e.Code == "XX000" && strings.Contains(message, "max client")
}

func queryError(err error) error {
	if _, tooLarge := errors.AsType[*pgproto3.ExceededMaxBodyLenErr](err); tooLarge {
		return engine.ErrRowTooLarge
	}
	server, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		return engine.Lost(err)
	}
	switch code := server.Code; {
	case code == "42P01" && server.Routine == "parserOpenTable", code == "3F000": // 42P01 is also a misspelt alias
		return describe(engine.MissingTable, server)
	case code == "42703":
		return describe(engine.MissingColumn, server)
	case code == "55000" && server.Routine == "ExecOpenScanRelation":
		return describe(engine.Unpopulated, server)
	case code == "42501" && server.Routine == "check_enable_rls":
		return engine.Errorf(engine.Failed, "%s, so the count could be too small; use a role that bypasses the policies, "+
			"or set row_security = true to count what this role can see", server.Message)
	case code == "55P03":
		return describe(engine.TimedOut, server)
	case code == "40001", server.SeverityUnlocalized == "FATAL", server.Severity == "FATAL": // 40001: a replica's recovery
		return engine.Lost(describe(engine.Failed, server))
	}
	return describe(engine.Failed, server)
}

// describe leaves out the detail, which quotes data.
func describe(fault engine.Fault, e *pgconn.PgError) error {
	return engine.Errorf(fault, "%s", strings.TrimSpace(e.Message+" (SQLSTATE "+e.Code+"). "+e.Hint))
}
