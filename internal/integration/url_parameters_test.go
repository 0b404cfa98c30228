package integration

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-rowcount/internal/connect"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/testdb"
)

func TestLibpqParameters(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		port := testdb.Port(db.Direct)
		with := func(parameters string) client {
			return openWith(t, db, connect.Settings{URL: db.Via(db.Direct) + "?" + parameters})
		}
		const protocol = "select version from pg_stat_ssl where pid = pg_backend_pid()"
		assert.Equal(t, "TLSv1.2", with("ssl_max_protocol_version=TLSv1.2").rows(protocol)[0][0].Text)
		with("keepalives=1&keepalives_idle=30&tcp_user_timeout=9&gssencmode=disable&sslcompression=0&load_balance_hosts=random&" +
			"fallback_application_name=x&client_encoding=auto&replication=false&sslsni=1&sslcertmode=allow&target_session_attrs=read-write").run(one)
		with("nosuch=1").refuses(one, `"nosuch"`)
		assert.False(t, engine.Transient(with("require_auth=md5").refuses(one, "require_auth").Err))
		assert.False(t, engine.Transient(with("sslmode=disable&channel_binding=require").refuses(one, "channel binding").Err))
		if db.AtLeast(11) {
			with("sslmode=require&channel_binding=require").run(one)
		}
		if db.AtLeast(17) {
			with("sslnegotiation=direct").run(one)
		}

		// The name is for the certificate, and is not looked up.
		named := db.Via(testdb.RemoteName+":"+port) + "?hostaddr=127.0.0.1&sslmode=verify-full"
		openWith(t, db, connect.Settings{URL: named, CAPEM: testdb.CA().Cert}).run(one)
		openWith(t, db, connect.Settings{URL: db.Via("") + "?hostaddr=127.0.0.1&port=" + port}).run(one)

		silent := testdb.NewRelay(t, db.Direct, 0)
		silent.Stalled.Store(true)
		openWith(t, db, connect.Settings{URL: db.Via(silent.Address + "," + db.Direct)}).run(one)

		user := testdb.Unique("plain")
		db.NewUser(user, "in role "+testdb.PlainRole)
		openWith(t, db, connect.Settings{URL: db.URLAt(user, db.Direct) + "?sslmode=prefer"}).run(one)
		openWith(t, db, connect.Settings{URL: db.URLAt(user, db.Direct) + "?sslmode=require"}).refuses(one, "pg_hba.conf")
	}, testdb.Postgres)
}

func TestLibpqFilesKeepTLSStrict(t *testing.T) {
	db, home := testdb.Start(t, "postgres").NewDB(t), t.TempDir()
	t.Setenv("HOME", home)
	write := func(name, content string) string {
		path := filepath.Join(home, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
		return path
	}
	service := fmt.Sprintf("[shop]\nhost=localhost\nport=%s\nuser=owner\ndbname=%s\nsslmode=verify-full\nkeepalives_idle=30\n", testdb.Port(db.Address), db.Name)
	t.Setenv("PGSERVICEFILE", write("services", service))
	byService := connect.Settings{URL: "postgres://?service=shop"}
	openWith(t, db, byService).refuses(one, "does not verify")
	write("services", service+"ssl_min_protocol_version=TLSv1.3\nsslrootcert="+write("ca.pem", testdb.CA().Cert))
	openWith(t, db, byService).run(one)

	write(".postgresql/root.crt", testdb.NewCA().Cert)
	openWith(t, db, connect.Settings{URL: db.URL() + "?sslmode=require"}).refuses(one, "does not verify")
}

func TestTheURLsSchemaIsTheOneCounted(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Exec(`create schema "Sales"`, "create schema sales", "create table t (other int)")
		db.Fill(`"Sales".t`, 2)
		db.Fill("sales.t", 3)
		for parameters, want := range map[string]int64{
			"schema=Sales": 2, "currentSchema=Sales": 3, "search_path=sales,public": 3, "options=-c%20search_path%3Dsales": 3, "": 0,
		} {
			assert.Equal(t, want, openWith(t, db, connect.Settings{URL: db.URL() + "?" + parameters}).count(table("t")), parameters)
		}
		// Under another style of dates, a statement is described before it runs.
		assert.Len(t, openWith(t, db, connect.Settings{URL: db.URL() + "?schema=Sales&datestyle=German"}).rows("select id from t"), 2)
		tenant := openWith(t, db, connect.Settings{URL: db.URL() + "?options=-c%20app.tenant%3D7"})
		assert.Equal(t, "7", tenant.rows("select current_setting('app.tenant')")[0][0].Text)
	}, testdb.Postgres)
}

func TestASocketsPathMayEndInAParenthesis(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		socket := db.Socket + "-" + db.Name + "(1)" // beside the real one, since a socket's path must be short
		require.NoError(t, os.Symlink(db.Socket, socket))
		for _, written := range []string{socket, "(" + socket + ")"} {
			assert.EqualValues(t, 1, openWith(t, db, connect.Settings{URL: db.Via("localhost") + "?socket=" + written}).count(fromSQL("select 1")))
		}
	}, testdb.MySQL)
}
