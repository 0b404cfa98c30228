package connect

import (
	"context"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"github.com/jackc/puddle/v2"

	"terraform-provider-rowcount/internal/engine"
)

const (
	// idleLimit is short, because other processes may be waiting for the same server's connections.
	idleLimit = 2 * time.Second
	// busyPause is how long a slot is withheld after the server said that it has too many connections.
	busyPause = 2 * time.Second
	// closeTimeout is less than the 2 s after which Terraform kills a provider that it has told to stop.
	closeTimeout = 1500 * time.Millisecond
)

type lease = puddle.Resource[engine.Conn]

// pool is puddle, made to shrink for a while when the server is full.
type pool struct {
	conns       *puddle.Pool[engine.Conn]
	slots       chan struct{} // holds one item for each connection that is in use or withheld
	reaping     atomic.Bool
	busyTimeout time.Duration // how long to keep trying a server that stays full
}

func newPool(connect puddle.Constructor[engine.Conn], size int, busyTimeout time.Duration) (*pool, error) {
	conns, err := puddle.NewPool(&puddle.Config[engine.Conn]{Constructor: connect, Destructor: engine.Conn.Close, MaxSize: int32(size)})
	if err != nil {
		return nil, err
	}
	return &pool{conns: conns, slots: make(chan struct{}, size), busyTimeout: busyTimeout}, nil
}

func (p *pool) acquire(ctx context.Context) (*lease, error) {
	for start := time.Now(); ; {
		select {
		case p.slots <- struct{}{}:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		l, err := p.conns.Acquire(ctx)
		if err == nil {
			return l, nil
		}
		stat := p.conns.Stat()
		someOpen := stat.AcquiredResources()+stat.IdleResources() > 0
		if engine.FaultOf(err) != engine.Busy || (!someOpen && time.Since(start) > p.busyTimeout) {
			<-p.slots
			return nil, err
		}
		// Holding the slot back sends the queue to the connections that are open.
		pause := busyPause
		if !someOpen {
			pause /= 8
		}
		time.AfterFunc(pause/2+rand.N(pause), func() { <-p.slots })
		if someOpen {
			start = time.Now()
		}
	}
}

func (p *pool) release(l *lease) {
	if l.Value().Reusable() {
		l.Release()
		p.reapLater()
	} else {
		discard(l)
	}
	<-p.slots
}

// discard closes a connection before it returns, unlike Destroy: closing is what ends a query on the server.
func discard(l *lease) {
	l.Value().Close()
	l.Hijack()
}

func (p *pool) reapLater() {
	if p.reaping.CompareAndSwap(false, true) {
		time.AfterFunc(idleLimit/2, func() {
			p.reaping.Store(false)
			if p.closeIdle(idleLimit) > 0 {
				p.reapLater()
			}
		})
	}
}

func (p *pool) closeIdle(age time.Duration) (kept int) {
	for _, l := range p.conns.AcquireAllIdle() {
		if l.IdleDuration() >= age {
			discard(l)
		} else {
			l.ReleaseUnused()
			kept++
		}
	}
	return kept
}

// close cancels the connections that are being made, and waits for those in use to come back.
func (p *pool) close() {
	closed := make(chan struct{})
	go func() {
		p.conns.Close()
		close(closed)
	}()
	select {
	case <-closed:
	case <-time.After(closeTimeout):
	}
}
