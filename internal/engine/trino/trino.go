// Package trino is the Trino engine, on trino-go-client.
package trino

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/trinodb/trino-go-client/trino"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/sqltext"
)

// Driver is the engine.
type Driver struct{}

// Name is for messages.
func (Driver) Name() string { return "Trino" }

// Languages has only one.
func (Driver) Languages() []sqltext.Language { return []sqltext.Language{newDialect("", "")} }

// Prepare checks an address.
func (Driver) Prepare(a engine.Address) (engine.Connector, error) {
	server := url.URL{Host: a.Host}
	catalog, schema, _ := strings.Cut(a.Path, "/")
	if a.User == "" || server.Hostname() == "" {
		return engine.Connector{}, errors.New("a Trino URL needs a user and a host: trino://USER@HOST:PORT/CATALOG/SCHEMA")
	}
	for name := range a.Params {
		return engine.Connector{}, fmt.Errorf("the parameter %q is not supported for Trino; there are sslmode, sslrootcert, sslcert and sslkey", name)
	}
	return engine.Connector{
		Location: "trino://" + a.Host + "/" + a.Path,
		Hosts:    []string{server.Hostname()},
		Connect: func(ctx context.Context, s engine.Session) (engine.Conn, error) {
			return connect(ctx, url.URL{Host: a.Host, User: url.User(a.User)}, catalog, strings.TrimSuffix(schema, "/"), s)
		},
	}, nil
}

func connect(ctx context.Context, server url.URL, catalog, schema string, s engine.Session) (engine.Conn, error) {
	transport := &http.Transport{DialContext: s.Dial}
	port := "8080"
	server.Scheme = "http"
	switch {
	case s.TLS != nil:
		server.Scheme, port, transport.TLSClientConfig = "https", "443", s.TLS(server.Hostname())
	case s.Password != "":
		return nil, errors.New("a password is never sent over plain HTTP; use the server's HTTPS port, or leave the password out")
	}
	server.Host = net.JoinHostPort(server.Hostname(), cmp.Or(server.Port(), port))
	c := &conn{transport: transport, dialect: newDialect(catalog, schema)}
	client := &http.Client{Transport: requests{transport, server, s.Password}}
	if err := greet(ctx, client, server); err != nil {
		c.Close()
		return nil, err
	}
	connector, err := trino.NewConnector(&trino.Config{
		ServerURI: server.String(), Source: s.Application, Catalog: catalog, Schema: schema, HTTPClient: client,
		TimeZone:               "UTC", // only for reading timestamps that have no zone, unchanged
		DisableExplicitPrepare: true,  // or the query would travel in a header, whose size is limited
		RequestRetryTimeout:    new(time.Second),
	})
	if err == nil {
		c.driver, err = connector.Connect(ctx)
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// greet makes a first request, so that faults of the network, TLS and the login show when connecting.
func greet(ctx context.Context, client *http.Client, server url.URL) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodOptions, server.Scheme+"://"+server.Host+"/v1/statement", nil)
	if err != nil {
		return err
	}
	request.Header.Set("X-Trino-User", server.User.Username())
	response, err := client.Do(request)
	if errors.Is(err, http.ErrSchemeMismatch) {
		return engine.Errorf(engine.NoTLS, "the server does not speak TLS")
	} else if err != nil {
		return engine.Errorf(engine.Unreachable, "%w", errors.Unwrap(err))
	}
	_ = response.Body.Close()
	if response.StatusCode == http.StatusUnauthorized {
		return errDenied
	}
	return nil
}

// requests adjusts what the client library sends.
type requests struct {
	next     http.RoundTripper
	server   url.URL
	password string
}

func (r requests) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Del("X-Trino-Time-Zone")           // keep the server's
	request.Header.Del("X-Trino-Query-Data-Encoding") // rows come from the coordinator, not from object storage
	// The server names the address of each next page; only ours is known to be safe and reachable.
	request.URL.Scheme, request.URL.Host, request.Host = r.server.Scheme, r.server.Host, ""
	if r.password != "" {
		request.SetBasicAuth(r.server.User.Username(), r.password)
	}
	return r.next.RoundTrip(request)
}
