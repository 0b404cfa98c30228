package mysql

import (
	"bytes"
	"encoding/binary"
	"net"

	"terraform-provider-rowcount/internal/engine"
)

// meteredConn stops a row that is too large while it arrives; the driver has no limit of its own.
// It also keeps the server's first bytes, which the driver reads and drops.
type meteredConn struct {
	net.Conn
	sinceRow int
	first    []byte
}

const maxGreetingBytes = 256

func (m *meteredConn) Read(p []byte) (int, error) {
	if m.sinceRow > engine.MaxRowBytes {
		return 0, engine.ErrRowTooLarge
	}
	n, err := m.Conn.Read(p)
	m.sinceRow += n
	m.first = append(m.first, p[:min(n, maxGreetingBytes-len(m.first))]...)
	return n, err
}

// greeting is how the server, or a proxy in front of it, introduces itself and the connection.
type greeting struct {
	version string
	id      uint32
}

func parseGreeting(packet []byte) greeting {
	const headerBytes = 5 // the packet's length and number, and the protocol's version
	version, rest, _ := bytes.Cut(packet[min(headerBytes, len(packet)):], []byte{0})
	g := greeting{version: string(version)}
	if len(rest) >= 4 {
		g.id = binary.LittleEndian.Uint32(rest)
	}
	return g
}

// rowMeter tells the socket where each row ends.
type rowMeter struct {
	engine.Sink
	socket *meteredConn
}

func (m rowMeter) Row(row []engine.Value) error {
	m.socket.sinceRow = 0
	return m.Sink.Row(row)
}
