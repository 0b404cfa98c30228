package provider

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"terraform-provider-rowcount/internal/tfmodel"
)

// guardRegistry holds the destroy guards that a session has read from state, for the two cases in which Terraform
// plans the replacement of one as if it were the creation of another.
//
// Under -replace or replace_triggered_by, it plans once as usual and again with no state. It passes on the private
// state of the first plan, which holds the guard's key here.
//
// For a tainted guard, it reads the state and then plans only the creation, with nothing that links the two. Such
// a guard is the one that was read and is never seen in a plan.
type guardRegistry struct {
	mu     sync.Mutex
	guards map[string]*registeredGuard
}

type registeredGuard struct {
	state tfmodel.Record
	// seen is closed once Terraform has planned or destroyed it.
	seen chan struct{}
}

// planFollowsRead is ample time for Terraform to get from reading a resource's state to planning it.
const planFollowsRead = 2 * time.Second

// add registers a guard, unless it is there already, and gives its key.
func (r *guardRegistry) add(state tfmodel.Record) string {
	key := fmt.Sprintf("%x", sha256.Sum256([]byte(state.Fingerprint()+state.GuardedDatabase())))
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.guards == nil {
		r.guards = map[string]*registeredGuard{}
	}
	if r.guards[key] == nil {
		r.guards[key] = &registeredGuard{state, make(chan struct{})}
	}
	return key
}

// markSeen is add for a guard that Terraform plans or destroys.
func (r *guardRegistry) markSeen(state tfmodel.Record) string {
	key := r.add(state)
	r.mu.Lock()
	defer r.mu.Unlock()
	if guard := r.guards[key]; !guard.isSeen() {
		close(guard.seen)
	}
	return key
}

func (r *guardRegistry) find(key string) (tfmodel.Record, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	guard, found := r.guards[key]
	if !found {
		return tfmodel.Record{}, false
	}
	return guard.state, true
}

func (r *guardRegistry) unseen() []*registeredGuard {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(slices.Collect(maps.Values(r.guards)), (*registeredGuard).isSeen)
}

func (g *registeredGuard) isSeen() bool {
	select {
	case <-g.seen:
		return true
	default:
		return false
	}
}

// stayUnseen tells tainted guards from those that Terraform is about to plan in parallel. They share one wait.
func stayUnseen(ctx context.Context, candidates []*registeredGuard) []*registeredGuard {
	ctx, cancel := context.WithTimeout(ctx, planFollowsRead)
	defer cancel()
	for _, candidate := range candidates {
		select {
		case <-candidate.seen:
		case <-ctx.Done():
		}
	}
	return slices.DeleteFunc(candidates, (*registeredGuard).isSeen)
}
