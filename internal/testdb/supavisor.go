package testdb

import (
	"net"

	"github.com/stretchr/testify/require"
)

// BehindFullSupavisor is a relay that answers its first client as a full Supavisor does, and leads later ones to
// the database. The pooler itself cannot be installed for the tests.
func (db *DB) BehindFullSupavisor() *Relay {
	t := db.t
	t.Helper()
	full, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = full.Close() })
	relay := NewRelay(t, full.Addr().String(), 0)
	go func() {
		conn, err := full.Accept()
		if err != nil {
			return
		}
		defer conn.Close()
		relay.Retarget(db.Address)
		_, _ = conn.Read(make([]byte, 1024))
		const fields = "SFATAL\x00CXX000\x00MMax client connections reached\x00\x00"
		_, _ = conn.Write(append([]byte{'E', 0, 0, 0, byte(4 + len(fields))}, fields...))
	}()
	return relay
}
