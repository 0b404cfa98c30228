package provider

import (
	"context"
	"crypto/rand"
	"strconv"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/diag"
)

// privateState is what Terraform carries from one call about a resource to the next. Values are JSON.
type privateState interface {
	GetKey(ctx context.Context, key string) ([]byte, diag.Diagnostics)
	SetKey(ctx context.Context, key string, value []byte) diag.Diagnostics
}

const ticketKey = "refresh"

// refreshCache passes a refresh's outcome to the plan of the same resource. The ticket in private state is
// worthless to any other session, so no later plan can take an old outcome for a fresh one.
type refreshCache struct {
	mu       sync.Mutex
	outcomes map[string]outcome
}

func (h *refreshCache) leave(ctx context.Context, private privateState, o outcome) {
	ticket := strconv.Quote(rand.Text())
	private.SetKey(ctx, ticketKey, []byte(ticket))
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.outcomes == nil {
		h.outcomes = map[string]outcome{}
	}
	h.outcomes[ticket] = o
}

func (h *refreshCache) take(ctx context.Context, private privateState) (outcome, bool) {
	ticket, _ := private.GetKey(ctx, ticketKey)
	h.mu.Lock()
	defer h.mu.Unlock()
	o, ok := h.outcomes[string(ticket)]
	delete(h.outcomes, string(ticket))
	return o, ok
}
