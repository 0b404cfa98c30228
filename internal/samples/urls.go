package samples

import (
	"net/url"
	"path/filepath"
	"strings"

	"terraform-provider-rowcount/internal/testdb"
)

// URLs gives ways to write a database's URL, for a process that runs in dir.
func URLs(db *testdb.DB, dir string) []string {
	plain := db.URL()
	_, rest, _ := strings.Cut(plain, ":")
	forms := []string{plain + "\n", " " + plain + "\r\n", "\uFEFF" + plain, strings.ToUpper(string(db.Engine)) + ":" + rest, "jdbc:" + plain}
	switch db.Engine {
	case testdb.SQLite:
		relative, _ := filepath.Rel(dir, db.Name)
		forms = append(forms, "sqlite://"+db.Name, "sqlite:///"+db.Name, "sqlite:"+relative, "sqlite://"+relative)
	case testdb.Postgres:
		port := testdb.Port(db.Direct)
		dead, _ := testdb.FreeAddress()
		forms = append(forms, "postgresql:"+rest, "postgresql+psycopg2:"+rest, db.Via(dead+","+db.Address),
			"postgres://owner@/"+db.Name+"?host="+db.Socket+"&port="+port, db.Via(url.PathEscape(db.Socket)+":"+port),
			"jdbc:postgresql://"+db.Direct+"/"+db.Name+"?user=owner&currentSchema=public")
	case testdb.MySQL:
		forms = append(forms, "mariadb:"+rest, "mysql+pymysql:"+rest+"?charset=utf8mb4", plain+"?ssl-mode=REQUIRED", plain+"?useSSL=false",
			db.Via("localhost")+"?socket="+db.Socket, db.Via("localhost")+"?socket=("+db.Socket+")",
			plain+"?prefer_socket=false&statement_cache_size=0")
	case testdb.Trino:
	}
	return forms
}
