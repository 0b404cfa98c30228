package postgres

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jackc/pgservicefile"
)

// Every parameter of a URL is honoured, ignored or refused by name. Package connect takes those of TLS and of pools,
// and pgx most of libpq's. What they leave is sorted here, and the rest goes to the server as a setting, which the
// server refuses if it does not know it.

// ignored change nothing that a check can see.
var ignored = []string{
	// libpq
	"client_encoding", "fallback_application_name", "gssdelegation", "gsslib", "keepalives", "keepalives_count", "keepalives_idle",
	"keepalives_interval", "load_balance_hosts", "sslcompression", "sslkeylogfile", "tcp_user_timeout",
	// Prisma, Supabase and pgx
	"pgbouncer", "statement_cache_size", "supa", "workaround", "default_query_exec_mode", "statement_cache_capacity",
	// JDBC
	"connecttimeout", "logintimeout", "preparethreshold", "readonly", "rewritebatchedinserts", "sockettimeout", "stringtype", "tcpkeepalive",
}

// unsupported are libpq's parameters that cannot be honoured, each with the values that ask for nothing.
var unsupported = map[string][]string{
	"gssencmode":  {"disable", "prefer"},
	"replication": {"false", "off", "no", "0"},
	"requirepeer": nil, "scram_client_key": nil, "scram_server_key": nil,
	"oauth_issuer": nil, "oauth_client_id": nil, "oauth_client_secret": nil, "oauth_scope": nil,
}

// dropClientParameters leaves the server's settings.
func dropClientParameters(params map[string]string) error {
	for name, value := range params {
		lower := strings.ToLower(name)
		harmless, isUnsupported := unsupported[lower]
		if isUnsupported && value != "" && !slices.Contains(harmless, value) {
			return fmt.Errorf("the parameter %q asks for something that is not supported; take it out of the URL, the service file or the environment", name)
		}
		// pgx passes on what it does not know of a service file's entries.
		if _, isDefault := environment[lower]; isUnsupported || isDefault || slices.Contains(ignored, lower) {
			delete(params, name)
		}
	}
	return nil
}

// translate gives other clients' parameters their names in libpq.
func translate(params url.Values) {
	for alias, name := range map[string]string{"currentSchema": "search_path", "ApplicationName": "application_name"} { // JDBC
		if params.Has(alias) {
			params.Set(name, params.Get(alias))
			params.Del(alias)
		}
	}
	if schema := params.Get("schema"); schema != "" { // Prisma's is one exact name
		params.Set("search_path", searchPathOf(schema))
	}
	params.Del("schema")
}

// environment names libpq's variables for the parameters that we read ourselves.
var environment = map[string]string{
	"gssencmode": "PGGSSENCMODE", "host": "PGHOST", "hostaddr": "PGHOSTADDR", "requirepeer": "PGREQUIREPEER", "requiressl": "PGREQUIRESSL",
	"sslcert": "PGSSLCERT", "sslcrl": "PGSSLCRL", "sslcrldir": "PGSSLCRLDIR", "sslkey": "PGSSLKEY", "sslmode": "PGSSLMODE",
	"sslnegotiation": "PGSSLNEGOTIATION", "sslrootcert": "PGSSLROOTCERT",
	"ssl_max_protocol_version": "PGSSLMAXPROTOCOLVERSION", "ssl_min_protocol_version": "PGSSLMINPROTOCOLVERSION",
}

// Defaults are what libpq takes for a parameter that the URL lacks: the service file's, else the environment's.
func (Driver) Defaults(params url.Values) (map[string]string, error) {
	service, err := serviceSettings(params)
	if err != nil {
		return nil, err
	}
	defaults := map[string]string{}
	for name, variable := range environment {
		defaults[name] = cmp.Or(service[name], os.Getenv(variable))
	}
	// Under these modes libpq verifies against the user's own files, if there are any.
	if mode := cmp.Or(params.Get("sslmode"), defaults["sslmode"]); mode == "require" || strings.HasPrefix(mode, "verify-") {
		defaults["sslrootcert"] = cmp.Or(defaults["sslrootcert"], existing(inHome(".postgresql", "root.crt")))
		defaults["sslcrl"] = cmp.Or(defaults["sslcrl"], existing(inHome(".postgresql", "root.crl")))
	}
	return defaults, nil
}

func serviceSettings(params url.Values) (map[string]string, error) {
	name := cmp.Or(params.Get("service"), os.Getenv("PGSERVICE"))
	if name == "" {
		return nil, nil
	}
	path := cmp.Or(params.Get("servicefile"), os.Getenv("PGSERVICEFILE"), inHome(".pg_service.conf"))
	file, err := pgservicefile.ReadServicefile(path)
	if err != nil { // its text may quote a line with a password
		return nil, fmt.Errorf("the service file %s is missing or not valid", path)
	}
	service, err := file.GetService(name)
	if err != nil {
		return nil, fmt.Errorf("the service file %s has no service %q", path, name)
	}
	return service.Settings, nil
}

func inHome(parts ...string) string {
	home, _ := os.UserHomeDir()
	return filepath.Join(home, filepath.Join(parts...))
}

// existing is "" for a file that is not there.
func existing(path string) string {
	if _, err := os.Stat(path); err != nil {
		return ""
	}
	return path
}

// invalid names the parameter that pgx refused. Its own message is not passed on, because that quotes the URL.
func invalid(err error) error {
	_, reason, _ := strings.Cut(err.Error(), "`: ")
	for _, name := range []string{
		"channel_binding", "connect_timeout", "max_protocol_version", "min_protocol_version", "require_auth", "sslcertmode", "target_session_attrs", "port",
	} {
		if strings.Contains(reason, name) {
			return fmt.Errorf("the parameter %q, in the URL or a PG* environment variable, is not valid for PostgreSQL", name)
		}
	}
	return errors.New("a parameter of the URL, or a PG* environment variable, is not valid for PostgreSQL")
}
