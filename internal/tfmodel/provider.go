package tfmodel

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-rowcount/internal/argument"
	"terraform-provider-rowcount/internal/connect"
	"terraform-provider-rowcount/internal/gate"
)

func secret(doc string) schema.Attribute {
	return schema.StringAttribute{Optional: true, Sensitive: true, MarkdownDescription: doc}
}

// databaseAttributes serve the default database and each entry of databases.
var databaseAttributes = map[string]schema.Attribute{
	"url": secret("The database's URL: `postgres://`, `mysql://` or `mariadb://`, `sqlite:PATH`, or `trino://USER@HOST:PORT/CATALOG/SCHEMA`. " +
		"For the default database, the default is `ROWCOUNT_URL`."),
	"password": secret("The password, which needs no escaping and may be ephemeral. It is used instead of one in the URL. " +
		"For the default database, the default is `ROWCOUNT_PASSWORD`."),
	"password_command": stringListAttribute("A program and its arguments, run with no shell. Its output is the password for new connections. Default: none."),
	"ca_pem":           stringAttribute("The certificates to trust, as PEM text. Default: the system's."),
	"client_cert_pem":  stringAttribute("A client certificate, as PEM text. Default: none."),
	"client_key_pem":   secret("The client certificate's key, as PEM text. Default: none."),
	"max_connections":  numberAttribute("Maximum number of connections to open. Default 10. If the server has no connection to spare, checks wait for one."),
	"timeout":          stringAttribute("The time that one query may take once it is sent. Default `\"10m\"`. Connecting gives up after 15 s."),
	"row_security":     boolAttribute("PostgreSQL: allow a table with row-level security, and count only the rows that the role can see. By default such a table is an error."),
	"ssh": schema.SingleNestedAttribute{Optional: true, MarkdownDescription: "A bastion to reach the database through. Default: none.",
		Attributes: map[string]schema.Attribute{
			"host":        requiredStringAttribute("The bastion's name or address."),
			"port":        numberAttribute("The bastion's SSH port. Default 22."),
			"user":        stringAttribute("The user to log in as. Default `\"root\"`, as in a `connection` block."),
			"private_key": secret("The text of the private key. Default: the keys of the SSH agent."),
			"host_key":    stringAttribute("The bastion's public key, or several, one a line. Default: those in `~/.ssh/known_hosts`."),
		}},
}

// ProviderSchema is the provider's settings.
func ProviderSchema() schema.Schema {
	attributes := maps.Clone(databaseAttributes)
	attributes["databases"] = schema.MapNestedAttribute{
		Optional: true, NestedObject: schema.NestedAttributeObject{Attributes: databaseAttributes},
		MarkdownDescription: "Further databases, picked with `database = \"KEY\"`. Each has the same settings as the default database, and inherits no value from it. Default: none.",
	}
	attributes["override"] = stringAttribute("A reason, for an emergency. Each failure that it applies to becomes a warning that quotes it, and does not wait. " +
		"Words that mean no, such as `false`, `0` and `off`, are not a reason. Default: `ROWCOUNT_OVERRIDE`.")
	attributes["override_only"] = stringListAttribute("The `name`s of the checks and comparisons that `override` applies to. A destroy guard gives way only " +
		"when it is named here. Default: `ROWCOUNT_OVERRIDE_ONLY`, separated by commas, or else everything but destroy guards.")
	attributes["report_dir"] = stringAttribute("A folder for JUnit XML reports. Each provider process writes one file. Default: none.")
	return schema.Schema{Attributes: attributes, MarkdownDescription: "Data assertions on PostgreSQL, MySQL, MariaDB, SQLite and Trino."}
}

// Provider is the decoded settings.
type Provider struct {
	// Databases has the default one under "".
	Databases map[string]Database
	// MoreUnknown says that the keys of databases are not known yet.
	MoreUnknown bool
	Override    gate.Override
	ReportDir   string
	// Errors name their setting in words. Placed at it, they would make Terraform print its line, secrets and all.
	Errors []error
}

// Database is one database's settings.
type Database struct {
	connect.Settings
	// Known says that every setting is, and LocationKnown that those are which say where the database is.
	Known, LocationKnown bool
}

// DecodeProvider reads the settings and the environment, and checks all that can be checked offline.
func DecodeProvider(raw tftypes.Value) Provider {
	r := &reader{values: Fields(raw), problems: &Problems{}}
	p := Provider{
		Databases: map[string]Database{}, MoreUnknown: !r.values["databases"].IsKnown(),
		Override: r.override(), ReportDir: r.raw("report_dir"),
	}
	first := r.database()
	first.URL = r.orEnvironment("url", "ROWCOUNT_URL")
	if r.absent("password_command") {
		first.Password = r.orEnvironment("password", "ROWCOUNT_PASSWORD")
	}
	p.add("", first, r)
	for key, v := range Fields(r.values["databases"]) {
		entry := (&reader{problems: &Problems{}}).child(v, argument.Path{})
		if key == "" || entry.absent("url") {
			entry.fail("url", "an entry needs a name and a url")
		}
		p.add(key, entry.database(), entry)
	}
	return p
}

func (r *reader) override() gate.Override {
	only := gate.SplitNames(os.Getenv("ROWCOUNT_OVERRIDE_ONLY"))
	if !r.absent("override_only") {
		// Not nil, so that a list that is empty or not known yet names nothing.
		only = append([]string{}, r.stringList("override_only")...)
	}
	return gate.NewOverride(r.orEnvironment("override", "ROWCOUNT_OVERRIDE"), only)
}

func (r *reader) orEnvironment(name, variable string) string {
	if r.absent(name) {
		return os.Getenv(variable)
	}
	return r.raw(name)
}

func (r *reader) database() Database {
	d := Database{Known: r.known(slices.Collect(maps.Keys(databaseAttributes))...), Settings: connect.Settings{
		URL: r.raw("url"), Password: r.raw("password"), PasswordCommand: r.stringList("password_command"),
		CAPEM: r.raw("ca_pem"), ClientCertPEM: r.raw("client_cert_pem"), ClientKeyPEM: r.raw("client_key_pem"),
		MaxConnections: r.intAtLeast("max_connections", 1), Timeout: r.duration("timeout"), RowSecurity: r.flag("row_security"),
	}}
	d.LocationKnown = r.known("url")
	if ssh := r.block("ssh"); ssh != nil {
		d.LocationKnown = d.LocationKnown && ssh.known("host", "port")
		d.SSH = &connect.SSH{
			Host: strings.TrimSpace(ssh.raw("host")), Port: ssh.intAtLeast("port", 1), User: ssh.raw("user"),
			PrivateKey: ssh.raw("private_key"), HostKey: ssh.raw("host_key"),
		}
	}
	switch {
	case r.given("password_command") && len(d.PasswordCommand) == 0:
		r.fail("password_command", "password_command must name a program")
	case r.given("password_command") && d.Password != "":
		r.fail("password", "set password or password_command, not both")
	}
	return d
}

func (p *Provider) add(key string, d Database, r *reader) {
	p.Databases[key] = d
	if !d.Known {
		d.Settings = connect.Settings{URL: d.URL}
	}
	// An empty URL or a missing certificate file matters only to a check that needs them.
	if _, err := connect.Open(d.Settings); d.URL != "" && err != nil && !errors.Is(err, fs.ErrNotExist) {
		r.report(fmt.Errorf("%s: %w", argument.Of(err).Name, err))
	}
	for _, err := range r.problems.Errors {
		if key != "" {
			err = fmt.Errorf("in databases[%q], %w", key, err)
		}
		p.Errors = append(p.Errors, err)
	}
}
