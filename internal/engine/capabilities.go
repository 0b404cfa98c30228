package engine

import (
	"slices"
	"sync"
)

// Setting is a session setting that an engine wants its queries to run under.
type Setting struct {
	Name, Value string
	// NeededTo completes "which is needed to ...". It is empty for a setting that a check can do without.
	NeededTo string
}

// Capabilities remembers which settings one database's server lacks. An engine first sends all that it wants,
// which costs the usual servers nothing. If the server rejects that, the engine calls Learn and tries again.
type Capabilities struct {
	mu      sync.Mutex
	learnt  bool
	missing []string
}

// Supported leaves out the settings that the server is known to lack.
func (c *Capabilities) Supported(wanted []Setting) []Setting {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(wanted), func(s Setting) bool { return slices.Contains(c.missing, s.Name) })
}

// Learn tries each setting alone, once for the database. It refuses a server that lacks one that is needed.
func (c *Capabilities) Learn(server string, wanted []Setting, try func(Setting) error) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.learnt {
		return nil
	}
	var missing []string
	for _, s := range wanted {
		err := try(s)
		switch {
		case err == nil:
		case FaultOf(err) != Failed: // a lost connection says nothing about the setting
			return err
		case s.NeededTo != "":
			return Errorf(Failed, "the server (%s) does not accept the setting %s, which is needed to %s; it said: %w", server, s.Name, s.NeededTo, err)
		default:
			missing = append(missing, s.Name)
		}
	}
	c.learnt, c.missing = true, missing
	return nil
}
