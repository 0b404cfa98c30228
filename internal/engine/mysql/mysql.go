// Package mysql is the MySQL and MariaDB engine, on go-sql-driver.
package mysql

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"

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
	"allowpublickeyretrieval", "autoreconnect", "characterencoding", "charset", "loc", "parsetime", "reconnect",
	"servertimezone", "useunicode",
}

// Prepare checks an address.
func (Driver) Prepare(a engine.Address) (engine.Connector, error) {
	config := mysql.NewConfig()
	config.User, config.DBName, config.Logger = a.User, a.Path, &mysql.NopLogger{}
	written := url.URL{Host: a.Host}
	host := cmp.Or(written.Hostname(), "localhost")
	config.Net, config.Addr = "tcp", net.JoinHostPort(host, cmp.Or(written.Port(), "3306"))
	c := engine.Connector{Hosts: []string{host}}
	for name := range a.Params {
		switch lower := strings.ToLower(name); {
		case lower == "socket", lower == "unix_socket", lower == "host" && strings.HasPrefix(a.Params.Get(name), "/"):
			config.Net, config.Addr, c.Hosts = "unix", a.Params.Get(name), nil
		case !slices.Contains(ignored, lower):
			return c, fmt.Errorf("the parameter %q is not supported for MySQL; there are socket, sslmode, sslrootcert, sslcert and sslkey", name)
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
		return connect(ctx, config, s)
	}
	return c, nil
}
