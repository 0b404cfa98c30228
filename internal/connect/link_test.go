package connect

import (
	"context"
	"net"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-rowcount/internal/testdb"
)

func TestMain(m *testing.M) { testdb.Main(m) }

func TestWhereAURLLeads(t *testing.T) {
	for url, want := range map[string]struct {
		location string
		mode     tlsMode
	}{
		"postgres://ci@db.example.test/shop":              {"postgres://db.example.test:5432/shop", verifyFull},
		"postgres://ci:secret@[::1]":                      {"postgres://[::1]:5432/ci", prefer},
		"postgres://localhost,db.example.test:1/shop":     {"postgres://localhost:5432,db.example.test:1/shop", verifyFull},
		"postgres://localhost/shop?host=db.example.test":  {"postgres://db.example.test:5432/shop", verifyFull},
		"postgres://localhost.example.test/a?user=me@org": {"postgres://localhost.example.test:5432/a", verifyFull},
		"mysql://me@server:p@ss@LOCALHOST/shop":           {"mysql://LOCALHOST:3306/shop", prefer},
		"mariadb://[::1]/shop?ssl-mode=VERIFY_IDENTITY":   {"mysql://[::1]:3306/shop", verifyFull},
		"mysql://db.example.test/shop?useSSL=false":       {"mysql://db.example.test:3306/shop", disable},
		"trino://ci@db.example.test/hive/web":             {"trino://db.example.test/hive/web", verifyFull},
		"sqlite:./my data#1?.db":                          {"sqlite:my data#1?.db", prefer},
	} {
		l, err := newLink(Settings{URL: url})
		require.NoError(t, err, url)
		assert.Equal(t, want.location, l.Location)
		assert.Equal(t, want.mode, l.tls.mode, url)
	}
}

func TestABadURLIsNeverQuoted(t *testing.T) {
	for url, want := range map[string]string{
		"postgres://ci:p@secret/w#rd%20 x@host/db":       "`password`",
		"postgres://ci:12/secret@host/db":                "`password`",
		"postgres://ci:p@secret?x=y@host/db":             "`password`",
		"mysql://ci:secret%zz@host/db":                   "`password`",
		"mysql://ci:secret":                              "`password`",
		"mysql://ci:secret@tcp(host:3306)/db":            "should look like",
		"secret:pw@tcp(host)/db":                         "should look like",
		"host=a password=secret":                         "should look like",
		"secret.db":                                      "should look like",
		"postgres://ci:secret@host/db?connect_timeout=x": "not valid",
		"postgres://ci:secret@host/db?sslmode=secret":    "sslmode must be",
		"mysql://ci:secret@host/db?multiStatements=true": `"multiStatements" is not supported`,
		"trino://host/secret":                            "needs a user",
	} {
		_, err := Open(Settings{URL: url})
		require.ErrorContains(t, err, want, url)
		assert.NotContains(t, err.Error(), "secret")
	}
}

func TestAHostThatIsNotLoopbackMustVerify(t *testing.T) {
	for server, want := range map[string]string{
		"postgres": "set ca_pem", "mariadb": "set ca_pem", "postgres-plain": "sslmode=disable", "mariadb-plain": "sslmode=disable",
	} {
		db := testdb.Start(t, server).NewDB(t)
		connect := func(params, ca string) error {
			l, err := newLink(Settings{URL: db.Via(testdb.RemoteName) + params, Password: testdb.Password, CAPEM: ca, Timeout: DefaultTimeout})
			require.NoError(t, err)
			l.session.Dial = func(context.Context, string, string) (net.Conn, error) { return net.Dial("tcp", db.Address) }
			conn, err := l.connect(t.Context())
			if err == nil {
				conn.Close()
			}
			return err
		}
		require.ErrorContains(t, connect("", ""), want)
		require.NoError(t, connect("?sslmode=disable", ""))
		assert.Equal(t, want == "set ca_pem", connect("", testdb.CA().Cert) == nil)
	}
}

func TestSearchPath(t *testing.T) {
	for parameters, want := range map[string]string{
		"":                               "",
		"?search_path=a,b":               "a,b",
		"?options=-c%20search_path%3Dab": "ab",
		"?currentSchema=Sales,public":    "Sales,public",
		"?schema=sales":                  "sales",
		"?schema=Sales":                  `"Sales"`,
	} {
		db, err := Open(Settings{URL: "postgres://ci@localhost/shop" + parameters})
		require.NoError(t, err)
		assert.Equal(t, want, db.SearchPath(), parameters)
	}
}

func TestOtherClientsURLs(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	for url, want := range map[string]tlsMode{
		"postgresql://ci:pw@ep-1.example.test/db?sslmode=require&channel_binding=require&options=endpoint%3Dep-1": encrypt,
		"postgres://postgres.ref:pw@db.example.test:6543/postgres?pgbouncer=true&connection_limit=1&supa=base":    verifyFull,
		"postgres://db.example.test:5432/db?user=me@corp&password=p@ss&sslmode=no-verify":                         encrypt,
		"postgres://ci@localhost/db?sslmode=require&sslaccept=strict&pool_timeout=5":                              verifyFull,
		"postgres://ci@db.example.test/db?sslaccept=accept_invalid_certs":                                         encrypt,
		"postgres://ci@localhost/db?requiressl=1":                                                                 encrypt,
		"postgres://ci@db.example.test/db?requiressl=1":                                                           verifyFull,
		"postgres://ci@localhost/db?sslmode=prefer&sslnegotiation=direct":                                         encrypt,
		"postgres://ci@localhost/db?sslmode=require&sslrootcert=system":                                           verifyFull,
		"postgres://ci@localhost/db?hostaddr=192.0.2.1":                                                           verifyFull,
		"jdbc:postgresql://db.example.test/db?ssl=true&sslmode=require&ApplicationName=x&socketTimeout=5":         encrypt,
		"postgres://ci@localhost/db?sslmode=disable&ssl=true":                                                     encrypt,
		`mysql://ci:pw@localhost/db?ssl={"rejectUnauthorized":true}`:                                              verifyFull,
		"mysql://ci:pw@localhost/db?sslaccept=strict&connection_limit=5&connect_timeout=30":                       verifyFull,
		"mysql://ci:pw@localhost/db?tls=true&interpolateParams=true&collation=utf8_general_ci":                    verifyFull,
		"jdbc:mysql://db.example.test:3306/db?useSSL=true&requireSSL=false&serverTimezone=UTC":                    verifyFull,
		"mysql+pymysql://ci@localhost/db?ssl_verify_cert=true&ssl_verify_identity=true":                           verifyFull,
	} {
		l, err := newLink(Settings{URL: url})
		require.NoError(t, err, url)
		assert.Equal(t, want, l.tls.mode, url)
	}
}

func TestWhatCannotBeHonouredIsRefusedByName(t *testing.T) {
	for scheme, parameters := range map[string][]string{
		"postgres": {
			"gssencmode=require", "replication=database", "requirepeer=secret", "sslcrl=secret", "sslcrldir=secret", "sslidentity=secret",
			"oauth_client_secret=secret", "scram_client_key=secret", "ssl_min_protocol_version=secret", "sslaccept=secret", "hostaddr=a,b",
			"connection_limit=secret", "connect_timeout=secret", "target_session_attrs=secret", "channel_binding=secret",
		},
		"mysql": {"collation=latin1_secret", "connect_timeout=secret", "sql_mode=secret"},
	} {
		for _, parameter := range parameters {
			_, err := Open(Settings{URL: scheme + "://ci@localhost/db?" + parameter})
			name, _, _ := strings.Cut(parameter, "=")
			require.ErrorContains(t, err, `"`+name+`"`)
			assert.NotContains(t, strings.Replace(err.Error(), name, "", 1), "secret")
		}
	}
}
