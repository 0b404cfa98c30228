package connect

import (
	"cmp"
	"errors"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"terraform-provider-rowcount/internal/engine"
)

// No error here quotes the URL: any part of one that does not parse may be a password.
var (
	errForm = errors.New("the URL should look like postgres://USER@HOST:PORT/DATABASE, mysql://USER@HOST:PORT/DATABASE, " +
		"sqlite:PATH or trino://USER@HOST:PORT/CATALOG/SCHEMA")
	errUnescaped = errors.New("the URL does not parse, probably because of a special character in its password or a port " +
		"that is not a number; take the password out of the URL and put it in `password`, which needs no escaping")
)

var (
	// JDBC's prefix and SQLAlchemy's driver suffix are dropped.
	schemePattern = regexp.MustCompile(`(?is)^(?:jdbc:)?([a-z0-9]+)(?:\+\w+)?:(.*)$`)
	// These parameters may well hold an @, as Azure's user names do.
	mayHoldAt    = regexp.MustCompile(`(?i)[?&](user|password|application_?name|options|host|socket|passfile|ssl\w+)=[^&]*`)
	socketAsHost = regexp.MustCompile(`(?i)^(//(?:[^/]*@)?)(%2F[^/:?]*)`)
)

// target is a URL taken apart.
type target struct {
	driver   engine.Driver
	address  engine.Address
	password string
	tls      tlsParameters
	poolSize int
}

func (t target) embedded() bool {
	_, embedded := t.driver.(engine.Embedded)
	return embedded
}

func parseURL(raw string) (target, error) {
	match := schemePattern.FindStringSubmatch(strings.Trim(raw, " \t\r\n\uFEFF"))
	if match == nil || drivers[strings.ToLower(match[1])] == nil {
		return target{}, errForm
	}
	t, rest := target{driver: drivers[strings.ToLower(match[1])]}, match[2]
	if t.embedded() {
		t.address.Path = strings.TrimPrefix(rest, "//")
		if t.address.Path == "" {
			return target{}, errForm
		}
		return t, nil
	}
	if !strings.HasPrefix(rest, "//") || strings.Contains(rest, "@tcp(") || strings.Contains(rest, "@unix(") {
		return target{}, errForm
	}
	if hasUnescapedPassword(rest) {
		return target{}, errUnescaped
	}
	socket := socketAsHost.FindStringSubmatch(rest)
	if socket != nil {
		rest = socket[1] + rest[len(socket[0]):]
	}
	u, err := url.Parse("postgres:" + rest) // the one scheme for which Go reads a list of hosts
	if err != nil {
		return target{}, errUnescaped
	}
	params, err := url.ParseQuery(strings.ReplaceAll(u.RawQuery, "+", "%2B"))
	if err != nil {
		return target{}, errUnescaped
	}
	if socket != nil {
		path, _ := url.PathUnescape(socket[2])
		params.Set("host", path)
	}
	password, _ := u.User.Password()
	t.password = cmp.Or(take(params, "password"), password)
	t.address = engine.Address{
		User: cmp.Or(take(params, "user"), u.User.Username()), Host: u.Host, Path: strings.TrimPrefix(u.Path, "/"), Params: params,
	}
	if err := t.takeSharedParameters(); err != nil {
		return target{}, err
	}
	return t, nil
}

// takeSharedParameters leaves the address with only the engine's own parameters.
func (t *target) takeSharedParameters() error {
	var defaults map[string]string
	var err error
	if reader, ok := t.driver.(engine.DefaultsReader); ok {
		defaults, err = reader.Defaults(t.address.Params)
		if err != nil {
			return err
		}
	}
	t.tls, err = takeTLSParameters(t.address.Params, defaults)
	if err != nil {
		return err
	}
	t.poolSize, err = takePoolSize(t.address.Params)
	return err
}

// hasUnescapedPassword looks at what follows the scheme. After "user:", an @ beyond the host means that the password
// holds a character that ended the host early.
func hasUnescapedPassword(rest string) bool {
	if strings.Contains(rest, "#") {
		return true
	}
	rest = mayHoldAt.ReplaceAllString(rest, "")
	at := strings.LastIndexByte(rest, '@')
	return at > 0 && strings.Contains(rest[:at], ":") && strings.ContainsAny(rest[len("//"):at], "/?")
}

// takePoolSize removes the parameters that other clients' pools read, and gives their size, or 0.
func takePoolSize(params url.Values) (int, error) {
	for _, ignored := range []string{
		"pool_timeout", "socket_timeout", "max_connection_lifetime", "max_idle_connection_lifetime", // Prisma
		"pool_min_conns", "pool_max_conn_lifetime", "pool_max_conn_idle_time", // pgx
	} {
		take(params, ignored)
	}
	written := cmp.Or(take(params, "connection_limit"), take(params, "pool_max_conns"))
	if written == "" {
		return 0, nil
	}
	size, err := strconv.ParseUint(written, 10, 16)
	if err != nil {
		return 0, errors.New(`the parameter "connection_limit" or "pool_max_conns" must be a whole number`)
	}
	return int(size), nil
}

// take removes a parameter, in any letter case, and gives its value.
func take(params url.Values, name string) (value string) {
	for key, values := range params {
		if strings.EqualFold(key, name) {
			value = values[len(values)-1]
			delete(params, key)
		}
	}
	return value
}
