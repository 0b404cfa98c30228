package connect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync/atomic"
	"time"

	"terraform-provider-rowcount/internal/argument"
	"terraform-provider-rowcount/internal/engine"
)

const (
	defaultLoginTimeout = 15 * time.Second
	// silenceMemory spares each queued check its own time-out at a server that has just failed to answer.
	silenceMemory = 5 * time.Second
)

// link makes connections to one database.
type link struct {
	engine.Connector
	session   engine.Session
	tls       tlsPolicy
	passwords *passwords
	tunnel    *tunnel
	embedded  bool
	poolSize  int // as the URL asks, or 0

	plain    atomic.Bool // TLS is only preferred, and the server has none for us
	silentAt atomic.Pointer[time.Time]
}

func newLink(s Settings) (*link, error) {
	at := argument.Named("url")
	t, err := parseURL(s.URL)
	if err != nil {
		return nil, at.Wrap(err)
	}
	connector, err := t.driver.Prepare(t.address)
	if err != nil {
		return nil, at.Wrap(err)
	}
	policy, err := newTLSPolicy(t.tls, s, connector.Hosts)
	if err != nil {
		return nil, at.Wrap(err)
	}
	l := &link{
		Connector: connector,
		session:   engine.Session{Application: s.Application, RowSecurity: s.RowSecurity, Timeout: s.Timeout, Dial: new(net.Dialer).DialContext},
		tls:       policy,
		passwords: &passwords{fixed: cmp.Or(s.Password, t.password), command: s.PasswordCommand},
		embedded:  t.embedded(),
		poolSize:  t.poolSize,
	}
	if s.SSH == nil {
		return l, nil
	}
	if l.embedded {
		return nil, argument.Named("ssh").Errorf("%s reads a file on this machine, so ssh cannot reach it", t.driver.Name())
	}
	l.tunnel, err = newTunnel(*s.SSH)
	if err != nil {
		return nil, err
	}
	l.session.Dial = l.tunnel.dial
	l.Location += " through " + l.tunnel.address
	return l, nil
}

func (l *link) connect(ctx context.Context) (engine.Conn, error) {
	conn, err := l.logInWithPassword(ctx)
	if err == nil {
		return conn, nil
	}
	if bastion, ok := errors.AsType[bastionError](err); ok {
		err = bastion
	}
	return nil, fmt.Errorf("cannot connect to %s: %w", l.Location, adviseOnTLS(err))
}

// logInWithPassword fetches a new token once, if the server refuses the one in hand.
func (l *link) logInWithPassword(ctx context.Context) (engine.Conn, error) {
	password, err := l.passwords.get(ctx, "")
	if err != nil {
		return nil, err
	}
	conn, err := l.logIn(ctx, password)
	if engine.FaultOf(err) != engine.Denied {
		return conn, err
	}
	if len(l.passwords.command) > 0 {
		fresh, err := l.passwords.get(ctx, password)
		if err != nil {
			return nil, err
		}
		return l.logIn(ctx, fresh)
	}
	if strings.HasSuffix(password, "\n") {
		return nil, fmt.Errorf("%w; the password ends in a line break, which chomp() removes", err)
	}
	return nil, err
}

// logIn connects again without TLS, if that is only preferred and the server has none, or admits none.
func (l *link) logIn(ctx context.Context, password string) (engine.Conn, error) {
	s := l.session
	s.Password = password
	if l.tls.mode != disable && !l.plain.Load() {
		s.TLS = l.tls.config
	}
	conn, err := l.connectInTime(ctx, s)
	fault := engine.FaultOf(err)
	if l.tls.mode == prefer && s.TLS != nil && (fault == engine.NoTLS || fault == engine.NotAdmitted) {
		s.TLS = nil
		conn, err = l.connectInTime(ctx, s)
	}
	l.plain.Store(err == nil && s.TLS == nil)
	if engine.FaultOf(err) == engine.NotAdmitted {
		return nil, engine.Errorf(engine.Denied, "%w", err) // callers need not tell the two apart
	}
	return conn, err
}

func (l *link) connectInTime(ctx context.Context, s engine.Session) (engine.Conn, error) {
	timeout := cmp.Or(l.LoginTimeout, defaultLoginTimeout)
	errSilent := engine.Errorf(engine.Unreachable, "no answer within %s", timeout)
	if at := l.silentAt.Load(); at != nil && time.Since(*at) < silenceMemory {
		return nil, errSilent
	}
	deadline := time.Now().Add(timeout)
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	conn, err := l.Connect(ctx, s)
	if err != nil && !time.Now().Before(deadline) {
		l.silentAt.Store(new(time.Now()))
		return nil, errSilent
	}
	return conn, err
}
