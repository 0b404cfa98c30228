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
	connectTimeout = 15 * time.Second
	// silenceHolds spares each queued check its own 15 s at a server that does not answer.
	silenceHolds = 5 * time.Second
)

// link makes connections to one database.
type link struct {
	engine.Connector
	session   engine.Session
	tls       tlsPolicy
	passwords *passwords
	tunnel    *tunnel
	embedded  bool

	plain    atomic.Bool // TLS is only preferred, and the server has none
	silentAt atomic.Pointer[time.Time]
}

func newLink(s Settings) (*link, error) {
	at := argument.Named("url")
	t, err := parseURL(s.URL)
	if err != nil {
		return nil, at.Wrap(err)
	}
	l := &link{
		session:   engine.Session{Application: s.Application, RowSecurity: s.RowSecurity, Timeout: s.Timeout, Dial: new(net.Dialer).DialContext},
		passwords: &passwords{fixed: cmp.Or(s.Password, t.password), command: s.PasswordCommand},
		embedded:  t.embedded(),
	}
	if l.tls, err = readTLS(t, s); err != nil {
		return nil, at.Wrap(err)
	}
	if l.Connector, err = t.driver.Prepare(t.address); err != nil {
		return nil, at.Wrap(err)
	}
	l.tls.mode = cmp.Or(l.tls.mode, defaultMode(l.Hosts))
	if s.SSH != nil {
		if l.embedded {
			return nil, argument.Named("ssh").Errorf("%s reads a file on this machine, so ssh cannot reach it", t.driver.Name())
		}
		if l.tunnel, err = newTunnel(*s.SSH); err != nil {
			return nil, err
		}
		l.session.Dial = l.tunnel.dial
		l.Location += " through " + l.tunnel.address
	}
	return l, nil
}

func (l *link) connect(ctx context.Context) (engine.Conn, error) {
	var conn engine.Conn
	password, err := l.passwords.get(ctx, "")
	if err == nil {
		conn, err = l.logIn(ctx, password)
	}
	if engine.FaultOf(err) == engine.Denied && len(l.passwords.command) > 0 {
		if password, err = l.passwords.get(ctx, password); err == nil {
			conn, err = l.logIn(ctx, password)
		}
	}
	if err == nil {
		return conn, nil
	}
	if bastion, ok := errors.AsType[bastionError](err); ok {
		err = bastion
	}
	if engine.FaultOf(err) == engine.Denied && strings.HasSuffix(password, "\n") {
		err = fmt.Errorf("%w; the password ends in a line break, which chomp() removes", err)
	}
	return nil, fmt.Errorf("cannot connect to %s: %w", l.Location, adviseOnTLS(err))
}

func (l *link) logIn(ctx context.Context, password string) (engine.Conn, error) {
	errSilent := engine.Errorf(engine.Unreachable, "no answer within %s", connectTimeout)
	if at := l.silentAt.Load(); at != nil && time.Since(*at) < silenceHolds {
		return nil, errSilent
	}
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	s := l.session
	s.Password = password
	if l.tls.mode != disable && !l.plain.Load() {
		s.TLS = l.tls.config
	}
	conn, err := l.Connect(ctx, s)
	if engine.FaultOf(err) == engine.NoTLS && l.tls.mode == prefer {
		s.TLS = nil
		conn, err = l.Connect(ctx, s)
		l.plain.Store(err == nil)
	}
	if deadline, _ := ctx.Deadline(); err != nil && !time.Now().Before(deadline) {
		l.silentAt.Store(new(time.Now()))
		return nil, errSilent
	}
	return conn, err
}
