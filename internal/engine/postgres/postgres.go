// Package postgres is the PostgreSQL engine, on pgx's wire-level client.
package postgres

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/url"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/sqltext"
)

// Driver is the engine.
type Driver struct{}

// Name is for messages.
func (Driver) Name() string { return "PostgreSQL" }

// Languages differ in standard_conforming_strings.
func (Driver) Languages() []sqltext.Language {
	return []sqltext.Language{newLanguage(false), newLanguage(true)}
}

// EnvironmentVariable gives libpq's variables for TLS. pgx reads the others itself.
func (Driver) EnvironmentVariable(parameter string) string { return "PG" + strings.ToUpper(parameter) }

// Prepare checks an address.
func (Driver) Prepare(a engine.Address) (engine.Connector, error) {
	if a.Params.Has("currentSchema") { // JDBC's is a search path
		a.Params.Set("search_path", a.Params.Get("currentSchema"))
		a.Params.Del("currentSchema")
	}
	if a.Params.Has("schema") { // Prisma's is one exact name
		a.Params.Set("search_path", searchPathOf(a.Params.Get("schema")))
		a.Params.Del("schema")
	}
	a.Params.Set("sslmode", "disable") // TLS is decided alike for all engines, and arrives with the session
	u := url.URL{Scheme: "postgres", Host: a.Host, Path: "/" + a.Path, RawQuery: strings.ReplaceAll(a.Params.Encode(), "+", "%20")}
	if a.User != "" {
		u.User = url.User(a.User)
	}
	config, err := pgconn.ParseConfig(u.String())
	if err != nil {
		return engine.Connector{}, errors.New("a port or parameter of the URL, or a PG* environment variable, is not valid for PostgreSQL")
	}
	_, inTransaction := splitSettings(config.RuntimeParams)
	c := engine.Connector{SearchPath: inTransaction["search_path"]}
	var places []string
	for _, server := range append([]*pgconn.FallbackConfig{{Host: config.Host, Port: config.Port}}, config.Fallbacks...) {
		places = append(places, net.JoinHostPort(server.Host, strconv.Itoa(int(server.Port))))
		if !isSocket(server.Host) {
			c.Hosts = append(c.Hosts, server.Host)
		}
	}
	c.Location = "postgres://" + strings.Join(places, ",") + "/" + cmp.Or(config.Database, config.User)
	c.Connect = func(ctx context.Context, s engine.Session) (engine.Conn, error) {
		return connect(ctx, config.Copy(), s)
	}
	return c, nil
}

func isSocket(host string) bool {
	network, _ := pgconn.NetworkAddress(host, 0)
	return network == "unix"
}

func connect(ctx context.Context, config *pgconn.Config, s engine.Session) (engine.Conn, error) {
	config.Password = cmp.Or(s.Password, config.Password)
	config.DialFunc = pgconn.DialFunc(s.Dial)
	// The dialer resolves names, so that behind a bastion it is the bastion that does.
	config.LookupFunc = func(_ context.Context, host string) ([]string, error) { return []string{host}, nil }
	config.MaxProtocolMessageBodyLen = engine.MaxRowBytes
	config.RuntimeParams["client_encoding"] = "UTF8"
	config.RuntimeParams["application_name"] = cmp.Or(config.RuntimeParams["application_name"], s.Application)
	if s.TLS != nil {
		if !isSocket(config.Host) {
			config.TLSConfig = s.TLS(config.Host)
		}
		for _, f := range config.Fallbacks {
			if !isSocket(f.Host) {
				f.TLSConfig = s.TLS(f.Host)
			}
		}
	}
	pg, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return nil, connectError(err)
	}
	return &conn{pg: pg, dialect: newDialect(pg.ParameterStatus), rowSecurity: s.RowSecurity}, nil
}
