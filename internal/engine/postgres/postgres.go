// Package postgres is the PostgreSQL engine, on pgx's wire-level client.
//
// Each query travels in one batch with a read-only transaction, that transaction's settings and its rollback, so it
// costs one round trip and leaves nothing in a pooler's session (transaction.go). Nothing is sent after the login.
package postgres

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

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

// host is one of the servers that a URL lists.
type host struct {
	name    string // which its certificate must hold, or a socket's folder
	address string // what is dialled: the name, or hostaddr
	port    uint16
}

func (h host) isSocket() bool {
	network, _ := pgconn.NetworkAddress(h.address, 0)
	return network == "unix"
}

// timeoutPerHost is how long each of several hosts gets, unless connect_timeout says otherwise. Without it, a silent
// first host would use up the time of all.
const timeoutPerHost = 5 * time.Second

// Prepare checks an address.
func (d Driver) Prepare(a engine.Address) (engine.Connector, error) {
	config, hosts, err := d.parse(a)
	if err != nil {
		return engine.Connector{}, err
	}
	atStartUp, inTransaction := splitSettings(config.RuntimeParams)
	config.RuntimeParams = atStartUp
	db := &database{}
	for _, name := range slices.Sorted(maps.Keys(inTransaction)) {
		db.chosen = append(db.chosen, engine.Setting{Name: name, Value: inTransaction[name], NeededTo: "do as the URL asks"})
	}
	if len(hosts) > 1 {
		config.ConnectTimeout = cmp.Or(config.ConnectTimeout, timeoutPerHost)
	}
	c := engine.Connector{SearchPath: inTransaction["search_path"], LoginTimeout: config.ConnectTimeout * time.Duration(len(hosts))}
	var places []string
	for _, h := range hosts {
		places = append(places, net.JoinHostPort(h.address, strconv.Itoa(int(h.port))))
		if !h.isSocket() {
			c.Hosts = append(c.Hosts, h.address)
		}
	}
	c.Location = "postgres://" + strings.Join(places, ",") + "/" + cmp.Or(config.Database, config.User)
	c.Connect = func(ctx context.Context, s engine.Session) (engine.Conn, error) {
		return db.connect(ctx, config.Copy(), hosts, s)
	}
	return c, nil
}

func (d Driver) parse(a engine.Address) (*pgconn.Config, []host, error) {
	defaults, err := d.Defaults(a.Params)
	if err != nil {
		return nil, nil, err
	}
	translate(a.Params)
	for _, name := range []string{"gssencmode", "requirepeer", "hostaddr"} {
		a.Params.Set(name, cmp.Or(a.Params.Get(name), defaults[name]))
	}
	addresses := a.Params.Get("hostaddr")
	if named := (&url.URL{Host: a.Host}).Hostname() + a.Params.Get("host") + defaults["host"]; named == "" && addresses != "" {
		a.Params.Set("host", addresses)
	}
	// TLS is decided alike for all engines, and arrives with the session.
	maps.Copy(a.Params, url.Values{"sslmode": {"disable"}, "sslrootcert": {""}, "sslcert": {""}, "sslkey": {""}})
	u := url.URL{Scheme: "postgres", Host: a.Host, Path: "/" + a.Path, RawQuery: strings.ReplaceAll(a.Params.Encode(), "+", "%20")}
	if a.User != "" {
		u.User = url.User(a.User)
	}
	config, err := pgconn.ParseConfig(u.String())
	if err != nil {
		return nil, nil, invalid(err)
	}
	if err := dropClientParameters(config.RuntimeParams); err != nil {
		return nil, nil, err
	}
	hosts, err := hostsOf(config, addresses)
	if err != nil {
		return nil, nil, err
	}
	return config, hosts, nil
}

// hostsOf pairs the hosts with hostaddr, which may be "".
func hostsOf(config *pgconn.Config, hostaddr string) ([]host, error) {
	hosts := []host{{config.Host, config.Host, config.Port}}
	for _, f := range config.Fallbacks {
		hosts = append(hosts, host{f.Host, f.Host, f.Port})
	}
	if hostaddr == "" {
		return hosts, nil
	}
	addresses := strings.Split(hostaddr, ",")
	if len(addresses) != len(hosts) {
		return nil, fmt.Errorf(`the parameter "hostaddr" has %d addresses for %d hosts; give one for each`, len(addresses), len(hosts))
	}
	for i, address := range addresses {
		hosts[i].address = cmp.Or(address, hosts[i].name)
	}
	return hosts, nil
}

func (db *database) connect(ctx context.Context, config *pgconn.Config, hosts []host, s engine.Session) (engine.Conn, error) {
	config.Password = cmp.Or(s.Password, config.Password)
	config.DialFunc = pgconn.DialFunc(s.Dial)
	// The dialer resolves names, so that behind a bastion it is the bastion that does.
	config.LookupFunc = func(_ context.Context, host string) ([]string, error) { return []string{host}, nil }
	config.MaxProtocolMessageBodyLen = engine.MaxRowBytes
	config.RuntimeParams["client_encoding"] = "UTF8"
	config.RuntimeParams["application_name"] = cmp.Or(config.RuntimeParams["application_name"], s.Application)
	attempts := make([]*pgconn.FallbackConfig, len(hosts))
	for i, h := range hosts {
		attempts[i] = &pgconn.FallbackConfig{Host: h.address, Port: h.port}
		if s.TLS != nil && !h.isSocket() {
			attempts[i].TLSConfig = s.TLS(h.name)
			if config.SSLNegotiation == "direct" {
				attempts[i].TLSConfig.NextProtos = []string{"postgresql"}
			}
		}
	}
	config.Host, config.TLSConfig, config.Fallbacks = attempts[0].Host, attempts[0].TLSConfig, attempts[1:]
	pg, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return nil, connectError(err)
	}
	return &conn{pg: pg, database: db, dialect: newDialect(pg.ParameterStatus), rowSecurity: s.RowSecurity}, nil
}
