package integration

import (
	"net"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"

	"terraform-provider-rowcount/internal/connect"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/testdb"
)

func through(b testdb.Bastion, address string) *connect.SSH {
	port, _ := strconv.Atoi(testdb.Port(address))
	return &connect.SSH{Host: "127.0.0.1", Port: port, User: b.User, PrivateKey: b.PrivateKey, HostKey: b.HostKey}
}

func TestOneSSHConnectionServesThePoolAndIsMadeAgain(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.Fill("t", 100)
		bastion := testdb.StartBastion(t)
		relay := testdb.NewRelay(t, bastion.Address, 0)
		c := openWith(t, db, connect.Settings{SSH: through(bastion, relay.Address)})
		c.crowd(12)
		assert.EqualValues(t, 1, relay.Accepted.Load())
		relay.Cut()
		c.crowd(12)
		assert.EqualValues(t, 2, relay.Accepted.Load())

		c.cancelsOnTheServer(db)
	}, networked...)
}

func TestSSHRefusals(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		bastion := testdb.StartBastion(t)
		otherPrivate, otherPublic := testdb.NewSSHKey()
		dead, _ := testdb.FreeAddress()
		wrongHost, wrongKey := through(bastion, bastion.Address), through(bastion, bastion.Address)
		wrongHost.HostKey, wrongKey.PrivateKey = otherPublic, otherPrivate
		assert.False(t, engine.Transient(openWith(t, db, connect.Settings{SSH: wrongHost}).refuses(one, "not the one in host_key").Err))
		assert.False(t, engine.Transient(openWith(t, db, connect.Settings{SSH: wrongKey}).refuses(one, "unable to authenticate").Err))
		assert.True(t, engine.Transient(openWith(t, db, connect.Settings{SSH: through(bastion, dead)}).refuses(one, "SSH to .*refused").Err))
	}, networked...)
}

func TestSSHDefaultsToTheAgentAndKnownHosts(t *testing.T) {
	db, bastion, home := testdb.Start(t, "postgres").NewDB(t), testdb.StartBastion(t), t.TempDir()
	key, err := ssh.ParseRawPrivateKey([]byte(bastion.PrivateKey))
	require.NoError(t, err)
	keys := agent.NewKeyring()
	require.NoError(t, keys.Add(agent.AddedKey{PrivateKey: key}))
	listener, err := net.Listen("unix", filepath.Join(home, "agent"))
	require.NoError(t, err)
	defer listener.Close()
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			_ = agent.ServeAgent(keys, conn)
		}
	}()
	t.Setenv("HOME", home)
	t.Setenv("SSH_AUTH_SOCK", listener.Addr().String())
	s := connect.Settings{SSH: through(testdb.Bastion{User: bastion.User}, bastion.Address)}
	know := func(hostKey string) {
		require.NoError(t, os.MkdirAll(filepath.Join(home, ".ssh"), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(home, ".ssh", "known_hosts"), []byte("[127.0.0.1]:"+testdb.Port(bastion.Address)+" "+hostKey), 0o600))
	}

	openWith(t, db, s).refuses(one, "host key cannot be verified")
	_, other := testdb.NewSSHKey()
	know(other)
	openWith(t, db, s).refuses(one, "does not verify")
	know(bastion.HostKey)
	openWith(t, db, s).run(one)
}
