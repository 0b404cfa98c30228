// Package connect leads from a database's settings to a pool of read-only connections.
//
// Open takes the URL apart (url.go). The parameters of TLS and of pools mean the same on every engine and are read
// here; the engine's driver gets the rest. A link then makes each connection: it fetches the password, goes through
// the bastion if there is one, and decides on TLS. The pool shares connections among checks, and shrinks for a while
// when the server is full. DB.Query runs one statement under its timeout, and logs it.
package connect

import (
	"maps"
	"slices"
	"sync"
	"time"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/engine/mysql"
	"terraform-provider-rowcount/internal/engine/postgres"
	"terraform-provider-rowcount/internal/engine/sqlite"
	"terraform-provider-rowcount/internal/engine/trino"
	"terraform-provider-rowcount/internal/sqltext"
)

// drivers maps a URL's scheme to its engine.
var drivers = map[string]engine.Driver{
	"postgres":   postgres.Driver{},
	"postgresql": postgres.Driver{},
	"mysql":      mysql.Driver{},
	"mariadb":    mysql.Driver{},
	"sqlite":     sqlite.Driver{},
	"sqlite3":    sqlite.Driver{},
	"trino":      trino.Driver{},
}

// Languages are all the ways to read SQL whose engine is not known yet, in a fixed order.
var Languages = sync.OnceValue(func() []sqltext.Language {
	var languages []sqltext.Language
	for _, scheme := range slices.Sorted(maps.Keys(drivers)) {
		for _, language := range drivers[scheme].Languages() {
			if !slices.Contains(languages, language) {
				languages = append(languages, language)
			}
		}
	}
	return languages
})

// Defaults of the settings.
const (
	DefaultMaxConnections = 10
	DefaultTimeout        = 10 * time.Minute
)

// Settings say how to reach one database. Zero values are the defaults.
type Settings struct {
	URL             string
	Password        string
	PasswordCommand []string
	CAPEM           string
	ClientCertPEM   string
	ClientKeyPEM    string
	SSH             *SSH
	MaxConnections  int
	Timeout         time.Duration
	RowSecurity     bool
	// Application is the name that the server shows for our sessions.
	Application string
}

// SSH is a bastion to reach the database through.
type SSH struct {
	Host       string
	Port       int
	User       string
	PrivateKey string
	HostKey    string
}
