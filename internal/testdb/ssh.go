package testdb

import (
	"crypto/ed25519"
	"encoding/pem"
	"errors"
	"fmt"
	"os"
	"os/user"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/ssh"
)

// Bastion is a running sshd that forwards ports for the current user.
type Bastion struct {
	Address, User, PrivateKey, HostKey string
}

// NewSSHKey makes a key pair as OpenSSH writes it.
func NewSSHKey() (private, public string) {
	_, key, _ := ed25519.GenerateKey(nil)
	block := must(ssh.MarshalPrivateKey(key, ""))
	return string(pem.EncodeToMemory(block)), string(ssh.MarshalAuthorizedKey(must(ssh.NewPublicKey(key.Public()))))
}

// StartBastion gives the one sshd.
func StartBastion(t testing.TB) Bastion {
	t.Helper()
	SkipIfShort(t)
	b, err := bastion()
	require.NoError(t, err)
	return b
}

var bastion = sync.OnceValues(func() (Bastion, error) {
	sshd, needErr := Need("sshd")
	account, err := user.Current()
	if os.Geteuid() == 0 {
		account, err = user.LookupId(fmt.Sprint(daemon))
	}
	if err := errors.Join(needErr, err); err != nil {
		return Bastion{}, err
	}
	var b Bastion
	var hostKey, authorized string
	hostKey, b.HostKey = NewSSHKey()
	b.PrivateKey, authorized = NewSSHKey()
	b.Address, _ = FreeAddress()
	b.User = account.Username
	dir, err := TempDir(map[string]string{"host_key": hostKey, "authorized_keys": authorized})
	if err != nil {
		return Bastion{}, err
	}
	args := []string{"-D", "-e", "-f", os.DevNull, "-h", dir + "/host_key"}
	for _, option := range []string{
		"ListenAddress " + b.Address, "AuthorizedKeysFile " + dir + "/authorized_keys", "StrictModes no", "PidFile none",
		"PasswordAuthentication no", "KbdInteractiveAuthentication no", "PermitOpen 127.0.0.1:* localhost:*", "MaxSessions 0",
	} {
		args = append(args, "-o", option)
	}
	if err := serve(unprivileged(dir, sshd, args...), "TERM", listening(b.Address)); err != nil {
		return Bastion{}, err
	}
	return b, nil
})
