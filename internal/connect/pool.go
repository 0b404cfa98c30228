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
	// busyPause is how long a turn is withheld after the server said that it has too many connections.
	busyPause = 2 * time.Second
)

type lease = puddle.Resource[engine.Conn]

// pool is puddle, made to shrink for a while when the server is full.
type pool struct {
	conns    *puddle.Pool[engine.Conn]
	turns    chan struct{}
	reaping  atomic.Bool
	patience time.Duration // with a server that stays full
}

func newPool(connect puddle.Constructor[engine.Conn], size int, patience time.Duration) (*pool, error) {
	conns, err := puddle.NewPool(&puddle.Config[engine.Conn]{Constructor: connect, Destructor: engine.Conn.Close, MaxSize: int32(size)})
	return &pool{conns: conns, turns: make(chan struct{}, size), patience: patience}, err
}

func (p *pool) acquire(ctx context.Context) (*lease, error) {
	for start := time.Now(); ; {
		select {
		case p.turns <- struct{}{}:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		l, err := p.conns.Acquire(ctx)
		if err == nil {
			return l, nil
		}
		stat := p.conns.Stat()
		served := stat.AcquiredResources()+stat.IdleResources() > 0
		if engine.FaultOf(err) != engine.Busy || (!served && time.Since(start) > p.patience) {
			<-p.turns
			return nil, err
		}
		// Holding the turn back sends the queue to the connections that are open.
		pause := busyPause
		if !served {
			pause /= 8
		}
		time.AfterFunc(pause/2+rand.N(pause), func() { <-p.turns })
		if served {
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
	<-p.turns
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
