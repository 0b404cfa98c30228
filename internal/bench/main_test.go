package bench

import (
	"strings"
	"testing"

	"terraform-provider-rowcount/internal/testdb"
)

func TestMain(m *testing.M) { testdb.Main(m) }

// onEachServer runs a benchmark on a new database of each selected server.
func onEachServer(b *testing.B, bench func(*testing.B, *testdb.DB)) {
	for _, name := range testdb.Selected() {
		b.Run(name, func(b *testing.B) { bench(b, testdb.Start(b, name).NewDB(b)) })
	}
}

// serverOf is the server that onEachServer gave to a benchmark.
func serverOf(b *testing.B) string { return strings.Split(b.Name(), "/")[1] }
