// Package engine is what every database engine has in common: the interface, values and kinds of error.
package engine

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/url"
	"time"

	"terraform-provider-rowcount/internal/sqltext"
)

// Driver is one engine. Its package is the only one that imports the engine's client library.
type Driver interface {
	Name() string
	// Languages are the ways in which a session's settings may make SQL read, the usual one first. They serve
	// validate, which has no session to ask.
	Languages() []sqltext.Language
	// Prepare checks an address without connecting.
	Prepare(Address) (Connector, error)
}

// Embedded is a driver that reads a file in this process, so it has no host, and streaming rows costs little.
type Embedded interface {
	IsEmbedded()
}

// DefaultsReader is a driver whose engine's own client takes parameters from the environment and from files too.
type DefaultsReader interface {
	// Defaults are for the parameters that a URL lacks.
	Defaults(params url.Values) (map[string]string, error)
}

// Address is a URL taken apart, without its password and TLS parameters.
type Address struct {
	User   string
	Host   string // with its port, if written
	Path   string // the database, or the file of an embedded engine
	Params url.Values
}

// Connector opens connections to one database.
type Connector struct {
	// Location identifies the database and holds no secret.
	Location string
	// SearchPath is the schemas that the address asks for unqualified names to be looked up in, or "".
	SearchPath string
	// Hosts are reached over TCP. A Unix socket or a file is not among them.
	Hosts []string
	// LoginTimeout is how long Connect may take, where the address says so, else 0.
	LoginTimeout time.Duration
	Connect      func(context.Context, Session) (Conn, error)
}

// Session is what one connection is made with.
type Session struct {
	Password    string
	Application string
	RowSecurity bool
	Timeout     time.Duration // of most queries
	Dial        DialFunc
	// TLS is nil for a plain connection. A server that has no TLS gives an error of kind NoTLS.
	TLS func(host string) *tls.Config
}

// DialFunc reaches a server, directly or through a tunnel.
type DialFunc func(ctx context.Context, network, address string) (net.Conn, error)

// Conn is a read-only connection.
type Conn interface {
	Dialect() Dialect
	// Query runs one statement. When ctx ends or the sink refuses a row, the statement ends on the server too.
	Query(ctx context.Context, q Query, sink Sink) error
	// Reusable is false once the connection is broken or its session may have been changed.
	Reusable() bool
	Close()
}

// Query is one statement in the engine's own words.
type Query struct {
	SQL     string
	Args    []Value
	Timeout time.Duration
	// StableOrder asks for the same order of rows each time, at some cost in speed.
	StableOrder bool
	// Count marks a query that starts with SELECT and aggregates all its rows into one.
	Count bool
	// Catalog marks a query about tables rather than data; it has no warnings worth fetching.
	Catalog bool
	// Binary asks MySQL for its binary protocol, which costs a round trip but keeps every digit of a FLOAT.
	// A caller need not set it: see ErrNeedsBinary.
	Binary bool
	// LongAggregates marks a query that starts with SELECT, and joins the text of many rows.
	LongAggregates bool
	// TextStyle is for the values of Styled columns.
	TextStyle TextStyle
}

// TextStyle is how a server writes the dates and intervals inside a value that is read as its own text.
type TextStyle int

// The styles, from the one that depends most on the session to the one that does not.
const (
	SessionStyle TextStyle = iota
	ISOStyle
	// ISOStyleInUTC also changes the day on which current_date falls, so it is not for a user's SQL.
	ISOStyleInUTC
)

// ErrNeedsBinary is a connection's request to run the query again with Binary set. The sink has been given nothing.
var ErrNeedsBinary = errors.New("the result can be read exactly only in the binary protocol")

// CheckArgs refuses more bound values than an engine takes in one statement.
func (q Query) CheckArgs(limit int) error {
	if len(q.Args) > limit {
		return TooManyValues{len(q.Args), limit}
	}
	return nil
}

// TooManyValues is the error of a query that was not sent, and so quotes none of its values.
type TooManyValues struct{ Given, Limit int }

func (e TooManyValues) Error() string {
	return fmt.Sprintf("the query has %d bound values, but this engine takes at most %d; each item of a list counts "+
		"wherever the list is used, so shorten the list or load it into a table", e.Given, e.Limit)
}

// ServerLimit is the server's own time limit. It is a little later than ours, because some engines answer a
// statement that they cut short as if it had finished.
func (q Query) ServerLimit() time.Duration { return q.Timeout + 500*time.Millisecond }

// Sink receives a result.
type Sink interface {
	// Columns comes before any row. If it answers false, rows come without values.
	Columns([]Column) (wantValues bool)
	// Row may keep the values, but not the slice, which is used again.
	Row([]Value) error
	// Warning says that the result may be wrong: a value was converted, cut or divided by zero. Harmless notices
	// are not passed on, and a result that was cut short is an error.
	Warning(string)
}

// MaxRowBytes bounds the memory that one row may take.
const MaxRowBytes = 64 << 20

// ErrRowTooLarge is the answer to a row of more than MaxRowBytes.
var ErrRowTooLarge = Errorf(Failed, "a row of the result is too large (over %d MiB); select fewer or shorter columns", MaxRowBytes>>20)
