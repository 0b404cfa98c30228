// Package mysql is the MySQL and MariaDB engine, on go-sql-driver.
//
// A database's first connection asks the server what it is. From the answer, every connection makes its session
// read-only and overrides the defaults that could give a wrong count, in one SET (session.go). The server reports a
// converted or cut value only as a warning, so the warnings of each statement are read and judged (warnings.go).
package mysql

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/sqltext"
)

// Driver is the engine.
type Driver struct{}

// Name is for messages.
func (Driver) Name() string { return "MySQL" }

// Languages differ in sql_mode.
func (Driver) Languages() []sqltext.Language {
	return []sqltext.Language{newLanguage(""), newLanguage("NO_BACKSLASH_ESCAPES"), newLanguage("ANSI_QUOTES")}
}

// ignored are other clients' parameters that change nothing here. Any other is refused, because the driver
// would run it as a SET or switch a guard off.
var ignored = []string{
	// go-sql-driver
	"allowcleartextpasswords", "allownativepasswords", "charset", "interpolateparams", "loc", "parsetime", "readtimeout", "timeout", "writetimeout",
	// JDBC
	"allowpublickeyretrieval", "autoreconnect", "cacheprepstmts", "characterencoding", "connecttimeout", "rewritebatchedstatements",
	"servertimezone", "sockettimeout", "useserverprepstmts", "useunicode", "zerodatetimebehavior",
	// Prisma
	"prefer_socket", "statement_cache_size",
	// Rails
	"encoding", "reconnect",
}

// socketPath drops the parentheses that Prisma allows around a path.
func socketPath(written string) string {
	if path, enclosed := strings.CutPrefix(written, "("); enclosed {
		return strings.TrimSuffix(path, ")")
	}
	return written
}

// Prepare checks an address.
func (Driver) Prepare(a engine.Address) (engine.Connector, error) {
	config := mysql.NewConfig()
	config.User, config.DBName, config.Logger = a.User, a.Path, &mysql.NopLogger{}
	written := url.URL{Host: a.Host}
	host := cmp.Or(written.Hostname(), "localhost")
	config.Net, config.Addr = "tcp", net.JoinHostPort(host, cmp.Or(written.Port(), "3306"))
	c, db := engine.Connector{Hosts: []string{host}}, &database{}
	for name := range a.Params {
		var err error
		switch lower, value := strings.ToLower(name), a.Params.Get(name); {
		case lower == "socket", lower == "unix_socket", lower == "host" && strings.HasPrefix(value, "/"):
			config.Net, config.Addr, c.Hosts = "unix", socketPath(value), nil
		case lower == "collation", lower == "connectioncollation":
			db.collation, err = parseCollation(value)
		case lower == "connect_timeout":
			c.LoginTimeout, err = parseSeconds(value)
		case !slices.Contains(ignored, lower):
			err = fmt.Errorf("the parameter %q is not supported for MySQL; there are socket, collation, connect_timeout, sslmode, sslrootcert, sslcert and sslkey", name)
		}
		if err != nil {
			return engine.Connector{}, err
		}
	}
	c.Location = "mysql://" + config.Addr + "/" + a.Path
	c.Connect = func(ctx context.Context, s engine.Session) (engine.Conn, error) {
		config := config.Clone()
		config.Passwd = s.Password
		config.ConnectionAttributes = "program_name:" + s.Application
		if s.TLS != nil && config.Net == "tcp" {
			config.TLS, config.AllowCleartextPasswords = s.TLS(host), true
		}
		return db.connect(ctx, func(ctx context.Context) (*wire, error) { return dial(ctx, config, s.Dial) }, s.Timeout)
	}
	return c, nil
}

var unicodeCollation = regexp.MustCompile(`^utf8(?:mb[34])?_(\w+)$`)

// parseCollation gives the collation's form for utf8mb4. In any other character set, a literal could lose characters.
func parseCollation(name string) (string, error) {
	match := unicodeCollation.FindStringSubmatch(strings.ToLower(name))
	if match == nil {
		return "", errors.New(`the parameter "collation" must be one of utf8mb4, such as utf8mb4_unicode_ci, because sessions always use that character set`)
	}
	return "utf8mb4_" + match[1], nil
}

func parseSeconds(text string) (time.Duration, error) {
	seconds, err := strconv.ParseUint(text, 10, 16)
	if err != nil {
		return 0, errors.New(`the parameter "connect_timeout" must be a whole number of seconds`)
	}
	return time.Duration(seconds) * time.Second, nil
}
