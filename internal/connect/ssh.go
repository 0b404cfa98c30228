package connect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"sync"

	"golang.org/x/crypto/ssh"

	"terraform-provider-rowcount/internal/engine"
)

// tunnel carries all of a pool's connections over one SSH connection, made on demand.
type tunnel struct {
	address string
	login   login

	mu     sync.Mutex
	client *ssh.Client
}

// bastionError is a fault on the way to the bastion. It keeps its kind through a driver's wrapping.
type bastionError struct{ error }

func (e bastionError) Unwrap() error { return e.error }

func newTunnel(s SSH) (*tunnel, error) {
	l, err := newLogin(s)
	if err != nil {
		return nil, err
	}
	return &tunnel{address: net.JoinHostPort(s.Host, strconv.Itoa(cmp.Or(s.Port, 22))), login: l}, nil
}

func (t *tunnel) dial(ctx context.Context, network, address string) (net.Conn, error) {
	for again := true; ; again = false {
		client, err := t.connected(ctx)
		if err != nil {
			return nil, bastionError{fmt.Errorf("SSH to %s: %w", t.address, err)}
		}
		channel, err := client.DialContext(ctx, network, address)
		if err == nil {
			return withDeadlines(channel, farAddr{network, address}), nil
		}
		if _, refused := errors.AsType[*ssh.OpenChannelError](err); refused || errors.Is(ctx.Err(), context.Canceled) {
			return nil, err
		}
		t.drop(client)
		if !again || ctx.Err() != nil {
			return nil, err
		}
	}
}

func (t *tunnel) connected(ctx context.Context) (*ssh.Client, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.client != nil {
		return t.client, nil
	}
	config, done, err := t.login.config(t.address)
	if err != nil {
		return nil, err
	}
	defer done()
	socket, err := new(net.Dialer).DialContext(ctx, "tcp", t.address)
	if err != nil {
		return nil, engine.Errorf(engine.Unreachable, "%w", err)
	}
	defer context.AfterFunc(ctx, func() { _ = socket.Close() })()
	conn, channels, requests, err := ssh.NewClientConn(socket, t.address, config)
	if _, network := errors.AsType[net.Error](err); network || errors.Is(err, io.EOF) {
		return nil, engine.Errorf(engine.Unreachable, "%w", err)
	} else if err != nil {
		return nil, err
	}
	t.client = ssh.NewClient(conn, channels, requests)
	return t.client, nil
}

// drop closes the connection, unless another has taken its place. Nil means whichever there is.
func (t *tunnel) drop(client *ssh.Client) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.client != nil && (client == nil || client == t.client) {
		_ = t.client.Close()
		t.client = nil
	}
}

// withDeadlines gives an SSH channel what drivers need to cancel a query: deadlines, and the server's address.
func withDeadlines(channel net.Conn, remote net.Addr) net.Conn {
	near, far := net.Pipe()
	forward := func(to, from net.Conn) {
		_, _ = io.Copy(to, from)
		_ = to.Close()
		_ = from.Close()
	}
	go forward(far, channel)
	go forward(channel, far)
	return tunnelled{near, remote}
}

type tunnelled struct {
	net.Conn
	remote net.Addr
}

func (t tunnelled) RemoteAddr() net.Addr { return t.remote }

type farAddr struct{ network, address string }

func (a farAddr) Network() string { return a.network }
func (a farAddr) String() string  { return a.address }
