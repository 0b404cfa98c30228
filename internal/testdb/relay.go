package testdb

import (
	"net"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Relay stands between a client and a server, to count, delay, stall and cut connections.
type Relay struct {
	Address string
	// CutAfter, if not 0, cuts a connection once the server has sent it that many bytes.
	CutAfter atomic.Int64
	// Stalled swallows all traffic.
	Stalled atomic.Bool
	// Accepted counts connections.
	Accepted atomic.Int64
	// RoundTrips counts the times that the server spoke after a client had. It counts answers, not requests: a
	// message with no answer, such as MySQL's closing of a statement, can arrive after the client's call has returned.
	RoundTrips atomic.Int64
	// BitsPerSecond, if not 0, is the bandwidth in each direction, which all connections share.
	BitsPerSecond atomic.Int64
	// Bytes counts what was carried, in both directions.
	Bytes atomic.Int64

	toClient, toServer line

	target atomic.Pointer[string]
	edit   atomic.Pointer[func([]byte)]
	delay  time.Duration

	mu   sync.Mutex
	open map[net.Conn]bool
	peak int
}

// NewRelay adds a round trip time, which may be 0, on the way to a server.
func NewRelay(t testing.TB, target string, roundTrip time.Duration) *Relay {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	return NewRelayOn(t, listener, target, roundTrip)
}

// NewRelayOn is NewRelay on a listener, which it closes when the test ends.
func NewRelayOn(t testing.TB, listener net.Listener, target string, roundTrip time.Duration) *Relay {
	r := &Relay{Address: listener.Addr().String(), delay: roundTrip / 2, open: map[net.Conn]bool{}}
	r.Retarget(target)
	t.Cleanup(func() { _ = listener.Close(); r.Cut() })
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go r.carry(client)
		}
	}()
	return r
}

// Retarget sends new connections to a server.
func (r *Relay) Retarget(address string) { r.target.Store(&address) }

// EditGreeting changes, in place, the first bytes that the server sends on each connection, as a proxy would.
func (r *Relay) EditGreeting(edit func(greeting []byte)) { r.edit.Store(&edit) }

// Cut closes every connection.
func (r *Relay) Cut() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for client := range r.open {
		_ = client.Close()
	}
}

// Open is how many connections there are, and the most there have been.
func (r *Relay) Open() (now, peak int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.open), r.peak
}

func (r *Relay) carry(client net.Conn) {
	defer client.Close()
	r.Accepted.Add(1)
	server, err := net.Dial("tcp", *r.target.Load())
	if err != nil {
		return
	}
	defer server.Close()
	r.mu.Lock()
	r.open[client] = true
	r.peak = max(r.peak, len(r.open))
	r.mu.Unlock()

	var asking atomic.Bool
	var sent int64
	go r.pump(client, server, &r.toClient, func(data []byte) bool {
		if edit := r.edit.Load(); edit != nil && sent == 0 {
			(*edit)(data)
		}
		if asking.Swap(false) {
			r.RoundTrips.Add(1)
		}
		sent += int64(len(data))
		return r.CutAfter.Load() == 0 || sent < r.CutAfter.Load()
	})
	r.pump(server, client, &r.toServer, func([]byte) bool {
		asking.Store(true)
		return true
	})
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.open, client)
}

// line is one direction of the network. It sends one packet at a time.
type line struct {
	mu     sync.Mutex
	freeAt time.Time
}

// send queues a packet, and tells when its last byte leaves.
func (l *line) send(bytes int, bitsPerSecond int64) time.Time {
	now := time.Now()
	if bitsPerSecond == 0 {
		return now
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.freeAt.Before(now) {
		l.freeAt = now
	}
	l.freeAt = l.freeAt.Add(time.Duration(bytes) * 8 * time.Second / time.Duration(bitsPerSecond))
	return l.freeAt
}

func (r *Relay) pump(to, from net.Conn, over *line, pass func(data []byte) bool) {
	type packet struct {
		data []byte
		due  time.Time
	}
	queue := make(chan packet, 256)
	go func() {
		defer close(queue)
		buffer := make([]byte, 32<<10)
		for n, err := from.Read(buffer); err == nil && pass(buffer[:n]); n, err = from.Read(buffer) {
			if !r.Stalled.Load() {
				r.Bytes.Add(int64(n))
				queue <- packet{append([]byte(nil), buffer[:n]...), over.send(n, r.BitsPerSecond.Load()).Add(r.delay)}
			}
		}
	}()
	for p := range queue {
		time.Sleep(time.Until(p.due))
		if _, err := to.Write(p.data); err != nil {
			_ = from.Close()
		}
	}
	_ = to.Close()
}
