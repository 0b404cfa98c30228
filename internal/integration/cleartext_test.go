package integration

import (
	"crypto/tls"
	"io"
	"net"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-rowcount/internal/connect"
	"terraform-provider-rowcount/internal/testdb"
)

// askForCleartext is the login of a MySQL server with IAM accounts, which no server build here has. It gives
// what the client answered.
func askForCleartext(conn net.Conn, config *tls.Config) string {
	defer conn.Close()
	var sequence byte
	send := func(payload string) {
		_, _ = conn.Write(append([]byte{byte(len(payload)), 0, 0, sequence}, payload...))
	}
	receive := func() string {
		header := make([]byte, 4)
		_, _ = io.ReadFull(conn, header)
		payload := make([]byte, int(header[0])|int(header[1])<<8)
		_, _ = io.ReadFull(conn, payload)
		sequence = header[3] + 1
		return string(payload)
	}
	const capabilities = "\xff\xff\x21\x02\x00\x08\x00" // TLS and plugins among them
	send("\x0a9.0.0\x00" + "\x01\x00\x00\x00" + "12345678\x00" + capabilities + "\x15" + string(make([]byte, 10)) + "123456789012\x00mysql_native_password\x00")
	if tlsRequestLength := 32; len(receive()) == tlsRequestLength {
		conn = tls.Server(conn, config)
		receive()
	}
	send("\xfemysql_clear_password\x00")
	return receive()
}

func TestACleartextPasswordTravelsOnlyOverTLS(t *testing.T) {
	t.Parallel()
	for mode, want := range map[string]string{"require": "token\x00", "disable": ""} {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		require.NoError(t, err)
		answer := make(chan string, 1)
		go func() {
			defer listener.Close()
			if conn, err := listener.Accept(); err == nil {
				answer <- askForCleartext(conn, testdb.ServerTLS())
			}
		}()
		c := openExactly(t, connect.Settings{URL: "mysql://iam@" + listener.Addr().String() + "?sslmode=" + mode, Password: "token"})
		c.refuses(one, map[string]string{"require": "cannot connect", "disable": "only over TLS"}[mode])
		assert.Equal(t, want, <-answer)
	}
}
