package provider

import (
	"slices"
	"sync"

	"terraform-provider-rowcount/internal/tfmodel"
)

// refreshCache passes the outcome of a refresh to the plan of the same resource, so that an unchanged assertion
// runs once. Terraform refreshes only while it plans, and starts a new session to apply, so no migration can
// come between the two.
type refreshCache struct {
	mu       sync.Mutex
	outcomes map[refreshKey][]outcome
}

// refreshKey is all that an outcome depends on. Resources that share one may swap outcomes.
type refreshKey struct{ arguments, baseline string }

func refreshKeyOf(state tfmodel.Record) refreshKey {
	key := refreshKey{arguments: state.Fingerprint()}
	if baseline := state.Baseline(); baseline != nil {
		key.baseline = baseline.String()
	}
	return key
}

func (r *refreshCache) put(refreshed tfmodel.Record, o outcome) {
	key := refreshKeyOf(refreshed)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.outcomes == nil {
		r.outcomes = map[refreshKey][]outcome{}
	}
	r.outcomes[key] = append(r.outcomes[key], o)
}

func (r *refreshCache) take(prior tfmodel.Record) (outcome, bool) {
	key := refreshKeyOf(prior)
	r.mu.Lock()
	defer r.mu.Unlock()
	waiting := r.outcomes[key]
	if len(waiting) == 0 {
		return outcome{}, false
	}
	o := waiting[0]
	r.outcomes[key] = slices.Delete(waiting, 0, 1)
	return o, true
}
