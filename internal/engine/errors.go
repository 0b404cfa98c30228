package engine

import (
	"errors"
	"fmt"
)

// Fault is the kind of an error, as far as callers act on it.
type Fault uint8

// The kinds of error.
const (
	Failed          Fault = iota // trying again will not help
	Unreachable                  // no server, no such database, or a lost connection
	Busy                         // the server has too many connections
	Denied                       // the login was refused
	NotAdmitted                  // the server's rules refuse this user, host or encryption, whatever the password
	NoTLS                        // the server does not speak TLS
	TimedOut                     // a query took longer than its timeout
	MissingTable                 // or a missing schema
	HiddenTable                  // it is missing or may not be read; the server does not say which
	MissingColumn                // of the query
	DuplicateColumn              // in a subquery
	Unpopulated                  // a materialized view that has not been refreshed yet
)

func (f Fault) String() string {
	return [...]string{
		Failed: "failed", Unreachable: "unreachable", Busy: "too many connections", Denied: "login refused", NotAdmitted: "not admitted",
		NoTLS: "no TLS", TimedOut: "timed out", MissingTable: "missing table", HiddenTable: "missing or unreadable table",
		MissingColumn: "missing column", DuplicateColumn: "duplicate column", Unpopulated: "unpopulated view",
	}[f]
}

type faultError struct {
	fault Fault
	error
}

func (e faultError) Unwrap() error { return e.error }

// Errorf makes an error of a kind.
func Errorf(fault Fault, format string, args ...any) error {
	return faultError{fault, fmt.Errorf(format, args...)}
}

// FaultOf is the kind of an error; Failed for one that has none.
func FaultOf(err error) Fault {
	var e faultError
	errors.As(err, &e)
	return e.fault
}

// Transient reports an error that may go away in time, such as when a server starts or a migration has run.
func Transient(err error) bool {
	switch FaultOf(err) {
	case Unreachable, Busy, TimedOut, MissingTable, MissingColumn, Unpopulated:
		return true
	default:
		return false
	}
}

// Lost is the error of a connection that broke. What came before it is not a result.
func Lost(cause error) error {
	return Errorf(Unreachable, "the connection to the database was lost: %w", cause)
}
