// Package connect leads from a database's settings to a pool of read-only connections.
package connect

import (
	"time"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/engine/mysql"
	"terraform-provider-rowcount/internal/engine/postgres"
	"terraform-provider-rowcount/internal/engine/sqlite"
	"terraform-provider-rowcount/internal/engine/trino"
)

// drivers maps a URL's scheme to its engine.
var drivers = map[string]*engine.Driver{
	"postgres":   &postgres.Driver,
	"postgresql": &postgres.Driver,
	"mysql":      &mysql.Driver,
	"mariadb":    &mysql.Driver,
	"sqlite":     &sqlite.Driver,
	"sqlite3":    &sqlite.Driver,
	"trino":      &trino.Driver,
}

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
