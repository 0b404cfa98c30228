package provider

import (
	"sync"

	"terraform-provider-rowcount/internal/report"
	"terraform-provider-rowcount/internal/tfmodel"
)

// titles gives each gate that a diagnostic is about a name of its own, because Terraform folds warnings of one
// title into one. The first to ask for a name gets it as it is.
type titles struct {
	mu     sync.Mutex
	byKey  map[string]string
	byNoun map[string]*report.Labels
}

func identityOf(c *tfmodel.Config) report.Identity {
	return report.Identity{Name: c.Name, Qualifier: c.Qualifier(), Key: c.Fingerprint()}
}

func (t *titles) nameOf(c *tfmodel.Config) string {
	id := identityOf(c)
	t.mu.Lock()
	defer t.mu.Unlock()
	if name, found := t.byKey[id.Key]; found {
		return name
	}
	if t.byKey == nil {
		t.byKey, t.byNoun = map[string]string{}, map[string]*report.Labels{}
	}
	if t.byNoun[c.Noun] == nil {
		t.byNoun[c.Noun] = &report.Labels{}
	}
	labels, wanted := t.byNoun[c.Noun], id.Name
	if labels.Taken(wanted) {
		wanted = id.Qualified()
	}
	t.byKey[id.Key] = labels.Take(wanted)
	return t.byKey[id.Key]
}
