package connect

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skeema/knownhosts"
	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"

	"terraform-provider-rowcount/internal/argument"
)

// login is how we and the bastion know each other.
type login struct {
	user     string
	key      ssh.Signer      // nil for the agent's
	hostKeys []ssh.PublicKey // empty for known_hosts
}

func newLogin(s SSH) (login, error) {
	at := argument.Named("ssh")
	l := login{user: cmp.Or(s.User, "root")}
	if s.Host == "" {
		return login{}, at.Errorf("ssh needs a host")
	}
	if s.PrivateKey != "" {
		key, err := ssh.ParsePrivateKey([]byte(strings.TrimPrefix(s.PrivateKey, "\uFEFF")))
		if err != nil {
			return login{}, at.Errorf("private_key must be the text of a key without a passphrase, as in file(\"id_ed25519\"); load one with a passphrase into the agent")
		}
		l.key = key
	}
	for text := []byte(strings.TrimPrefix(s.HostKey, "\uFEFF")); len(text) > 0; {
		key, _, _, rest, err := ssh.ParseAuthorizedKey(text)
		if err != nil {
			break // no key is left
		}
		l.hostKeys, text = append(l.hostKeys, key), rest
	}
	if s.HostKey != "" && len(l.hostKeys) == 0 {
		return login{}, at.Errorf("host_key must be a public key, such as \"ssh-ed25519 AAAA...\", which ssh-keyscan prints")
	}
	return l, nil
}

// config is good until done is called.
func (l login) config(address string) (c *ssh.ClientConfig, done func(), err error) {
	c = &ssh.ClientConfig{User: l.user}
	if len(l.hostKeys) > 0 {
		l.pin(c)
	} else if err := trustKnownHosts(c, address); err != nil {
		return nil, nil, err
	}
	if l.key != nil {
		c.Auth = []ssh.AuthMethod{ssh.PublicKeys(l.key)}
		return c, func() {}, nil
	}
	socket, err := net.Dial("unix", os.Getenv("SSH_AUTH_SOCK"))
	if err != nil {
		return nil, nil, errors.New("there is no private_key, and no agent answers at SSH_AUTH_SOCK")
	}
	c.Auth = []ssh.AuthMethod{ssh.PublicKeysCallback(agent.NewClient(socket).Signers)}
	return c, func() { _ = socket.Close() }, nil
}

func (l login) pin(c *ssh.ClientConfig) {
	for _, key := range l.hostKeys {
		if key.Type() == ssh.KeyAlgoRSA {
			c.HostKeyAlgorithms = append(c.HostKeyAlgorithms, ssh.KeyAlgoRSASHA512, ssh.KeyAlgoRSASHA256)
		} else {
			c.HostKeyAlgorithms = append(c.HostKeyAlgorithms, key.Type())
		}
	}
	c.HostKeyCallback = func(_ string, _ net.Addr, shown ssh.PublicKey) error {
		if slices.ContainsFunc(l.hostKeys, func(key ssh.PublicKey) bool { return bytes.Equal(key.Marshal(), shown.Marshal()) }) {
			return nil
		}
		return fmt.Errorf("its host key (%s) is not the one in host_key", ssh.FingerprintSHA256(shown))
	}
}

func trustKnownHosts(c *ssh.ClientConfig, address string) error {
	home, _ := os.UserHomeDir()
	hosts, err := knownhosts.NewDB(filepath.Join(home, ".ssh", "known_hosts"))
	if err != nil {
		return fmt.Errorf("its host key cannot be verified; set host_key, or add the host to known_hosts: %w", err)
	}
	c.HostKeyAlgorithms = hosts.HostKeyAlgorithms(address)
	c.HostKeyCallback = func(host string, remote net.Addr, shown ssh.PublicKey) error {
		if err := hosts.HostKeyCallback()(host, remote, shown); err != nil {
			return fmt.Errorf("its host key (%s) does not verify; set host_key, or correct known_hosts: %w", ssh.FingerprintSHA256(shown), err)
		}
		return nil
	}
	return nil
}
