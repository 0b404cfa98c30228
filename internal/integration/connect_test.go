package integration

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-rowcount/internal/check"
	"terraform-provider-rowcount/internal/connect"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/samples"
	"terraform-provider-rowcount/internal/testdb"
)

var one = fromSQL("select 1")

func TestURLsAsPeopleWriteThem(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Fill("t", 2)
		here, err := os.Getwd()
		require.NoError(t, err)
		for _, form := range samples.URLs(db, here) {
			assert.EqualValues(t, 2, openWith(t, db, connect.Settings{URL: form}).count(table("t")), form)
		}
	})
}

func TestPasswords(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		inURL := func(password string) string {
			return db.URLWith(password, db.Address)
		}
		openExactly(t, connect.Settings{URL: inURL(testdb.Password)}).run(one)
		openExactly(t, connect.Settings{URL: inURL("wrong"), Password: testdb.Password}).run(one)
		err := openExactly(t, connect.Settings{URL: inURL("hunter2")}).refuses(one, "(?i)authentication failed|access denied").Err
		assert.NotContains(t, err.Error(), "hunter2")
		assert.False(t, engine.Transient(err))
		openExactly(t, connect.Settings{URL: db.URL(), Password: testdb.Password + "\n"}).refuses(one, "chomp")
	}, testdb.Postgres, testdb.MySQL)
}

func TestPostgresEnvironment(t *testing.T) {
	db := testdb.Start(t, "postgres").NewDB(t)
	file := filepath.Join(t.TempDir(), "pgpass")
	require.NoError(t, os.WriteFile(file, []byte("127.0.0.1:*:*:owner:"+testdb.Password+"\n"), 0o600))
	t.Setenv("PGPASSFILE", file)
	openExactly(t, connect.Settings{URL: db.URL()}).run(one)
	t.Setenv("PGPASSFILE", os.DevNull)
	t.Setenv("PGPASSWORD", testdb.Password)
	t.Setenv("PGPORT", testdb.Port(db.Address))
	openExactly(t, connect.Settings{URL: db.Via("127.0.0.1")}).run(one)
	t.Setenv("PGSSLMODE", "verify-full")
	openExactly(t, connect.Settings{URL: db.URL()}).refuses(one, "does not verify")
}

func TestPasswordCommand(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		user, file := testdb.Unique("token"), filepath.Join(t.TempDir(), "token")
		db.NewUser(user, "")
		command := func(words ...string) client {
			return openExactly(t, connect.Settings{URL: db.URLAt(user, db.Direct), PasswordCommand: words})
		}
		c := command("cat", file)
		for _, token := range []string{"first", "second"} {
			db.Exec(fmt.Sprintf("alter user %s %s '%s'", user, map[testdb.Engine]string{testdb.Postgres: "password", testdb.MySQL: "identified by"}[db.Engine], token))
			require.NoError(t, os.WriteFile(file, []byte(token+"\r\n"), 0o600))
			c.run(one)
			c.CloseIdle()
		}
		err := command("sh", "-c", "echo s3cret; echo no session for s3cret >&2; exit 3").refuses(one, "exit code 3: no session for").Err
		assert.NotContains(t, err.Error(), "s3cret")
		command("true").refuses(one, "printed nothing")
		command("echo token").refuses(one, "no shell")
	}, testdb.Postgres, testdb.MySQL)
}

// behindHTTPS puts Trino behind a proxy that ends TLS and wants the password, as clusters are run.
func behindHTTPS(t *testing.T, db *testdb.DB) string {
	t.Helper()
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: db.Address})
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != testdb.Password {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		r.Header.Del("Authorization")
		r.Header["X-Forwarded-For"] = nil
		proxy.ServeHTTP(w, r)
	}))
	server.TLS = testdb.ServerTLS()
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

func TestTLS(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		address := db.Address
		if db.Engine == testdb.Trino {
			address = behindHTTPS(t, db)
		}
		right, wrong, named := testdb.CA().Cert, testdb.NewCA().Cert, "localhost:"+testdb.Port(address)
		file := filepath.Join(t.TempDir(), "ca.pem")
		require.NoError(t, os.WriteFile(file, []byte(right), 0o600))
		for _, tc := range []struct{ address, params, ca, want string }{
			{named, "", right, ""},
			{named, "?sslmode=verify-full", "\uFEFF" + strings.ReplaceAll(right, "\n", "\r\n"), ""},
			{named, "?sslmode=verify-full&sslrootcert=" + file, "", ""},
			{address, "?sslmode=verify-ca", right, ""},
			{address, "?sslmode=require", "", ""},
			{address, "", "", ""},
			{named, "", wrong, "does not verify.*set ca_pem"},
			{named, "?sslmode=verify-ca", wrong, "does not verify.*set ca_pem"},
			{named, "?sslmode=require", wrong, "does not verify"},
			{named, "?sslmode=verify-full", "", "does not verify.*set ca_pem"},
			{address, "", right, "does not verify.*sslmode=verify-ca"},
		} {
			c := openExactly(t, connect.Settings{URL: db.Via(tc.address) + tc.params, CAPEM: tc.ca, Password: testdb.Password})
			if tc.want == "" {
				c.run(one)
			} else {
				assert.False(t, engine.Transient(c.refuses(one, tc.want).Err))
			}
		}
	}, networked...)
}

func TestAServerWithoutTLS(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"postgres-plain", "mariadb-plain"} {
		db := testdb.Start(t, name).NewDB(t)
		open(t, db).run(one)
		openWith(t, db, connect.Settings{URL: db.URL() + "?sslmode=require"}).refuses(one, "does not speak TLS.*sslmode=disable")
	}
}

func TestTrinoPasswordsNeedHTTPS(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		openWith(t, db, connect.Settings{Password: "x"}).refuses(one, "plain HTTP")
		openWith(t, db, connect.Settings{Password: "x", URL: db.URL() + "?sslmode=disable"}).refuses(one, "plain HTTP")
		openWith(t, db, connect.Settings{Password: "x", URL: db.Via(behindHTTPS(t, db))}).refuses(one, "refused the user or password")
	}, testdb.Trino)
}

func TestClientCertificates(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		user := testdb.Unique("holder")
		if db.Engine == testdb.Postgres {
			db.Exec("create user " + user + " in role " + testdb.CertificateRole)
		} else {
			db.NewUser(user, "require x509")
		}
		s := connect.Settings{URL: db.URLAt(user, "localhost:"+testdb.Port(db.Direct)), CAPEM: testdb.CA().Cert}
		openWith(t, db, s).refuses(one, "(?i)certificate|access denied")
		issued := testdb.CA().Issue(user)
		s.ClientCertPEM, s.ClientKeyPEM = issued.Cert, issued.Key
		openWith(t, db, s).run(one)
	}, testdb.Postgres, testdb.MySQL)
}

func TestMessagesHideVariables(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Shop()
		c := open(t, db)
		for _, secret := range []string{"hunter2", "pin", "Hunter's " + strings.Repeat("long ", 60)} {
			for _, predicate := range []string{"id = cast(:v as decimal)", "id = :v", `:"v" = 1`} {
				s := where("orders", predicate)
				s.Variables = engine.Variables{"v": {text(secret)}}
				o := c.try(s)
				assert.NotRegexp(t, `(?i)hunter|\bpin\b|long long`, fmt.Sprint(o.Summary, o.Err, o.Warnings))
			}
		}
	})
}

func TestADownServerOrMissingDatabaseIsNotYet(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		dead, _ := testdb.FreeAddress()
		assert.True(t, engine.Transient(openWith(t, db, connect.Settings{URL: db.Via(dead)}).refuses(one, "cannot connect to .*refused").Err))
		assert.True(t, engine.Transient(open(t, db.Unmade(t)).refuses(table("t"), "(?i)not exist|unknown database").Err))
		assert.False(t, engine.Transient(open(t, db).refuses(check.Spec{SQL: "select from where"}, ".").Err))
	}, networked...)
}
