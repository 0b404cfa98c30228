package connect

import (
	"cmp"
	"errors"
	"net/url"
	"regexp"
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
	socketAsHost  = regexp.MustCompile(`(?i)^(//(?:[^/]*@)?)(%2F[^/:?]*)`)
)

type target struct {
	driver   engine.Driver
	address  engine.Address
	password string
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
		if t.address.Path = strings.TrimPrefix(rest, "//"); t.address.Path == "" {
			return t, errForm
		}
		return t, nil
	}
	if !strings.HasPrefix(rest, "//") || strings.Contains(rest, "@tcp(") || strings.Contains(rest, "@unix(") {
		return t, errForm
	}
	// After "user:", an @ beyond the host means that the password holds a character that ended the host early.
	if at := strings.LastIndexByte(rest, '@'); strings.Contains(rest, "#") ||
		at > 0 && strings.Contains(rest[:at], ":") && strings.ContainsAny(rest[2:at], "/?") {
		return t, errUnescaped
	}
	socket := socketAsHost.FindStringSubmatch(rest)
	if socket != nil {
		rest = socket[1] + rest[len(socket[0]):]
	}
	u, err := url.Parse("postgres:" + rest) // the one scheme for which Go reads a list of hosts
	if err != nil {
		return t, errUnescaped
	}
	params, err := url.ParseQuery(strings.ReplaceAll(u.RawQuery, "+", "%2B"))
	if err != nil {
		return t, errUnescaped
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
	return t, nil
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
