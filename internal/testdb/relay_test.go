package testdb

import (
	"io"
	"net"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAMessageWithNoAnswerIsNoRoundTrip(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	relay := NewRelay(t, listener.Addr().String(), 0)
	client, err := net.Dial("tcp", relay.Address)
	require.NoError(t, err)
	defer client.Close()
	server, err := listener.Accept()
	require.NoError(t, err)
	defer server.Close()
	send := func(from, to net.Conn, message string) {
		_, err := io.WriteString(from, message)
		require.NoError(t, err)
		_, err = io.ReadFull(to, make([]byte, len(message)))
		require.NoError(t, err)
	}

	send(server, client, "greeting")
	send(client, server, "close the statement")
	assert.Zero(t, relay.RoundTrips.Load())

	send(client, server, "query")
	send(server, client, "first row")
	send(server, client, "second row")
	assert.EqualValues(t, 1, relay.RoundTrips.Load())
}
