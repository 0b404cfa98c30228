package gate

import (
	"regexp"
	"slices"
	"strings"
)

// Override turns failures into warnings, for an emergency.
type Override struct {
	// Reason is "" for no override.
	Reason string
	// Only names the gates that it applies to. Nil means all but destroy guards.
	Only []string
}

// notAReason matches what a CI system sets when nobody asked for an override: a word for no, text with no
// letter or digit, or a reference to a variable that it did not fill in.
var notAReason = regexp.MustCompile(`(?i)^["']?(` +
	`f|false|n|no|nope|never|off|none|null|nil|n/?a|disabled?|unchecked|undefined|unset|empty|` +
	`[^\pL\pN]*|0[0.]*|\$\w+|\$\(.*\)|\$\{.*\}|\{\{.*\}\}|%[\w.]+%` +
	`)\.?["']?$`)

// NewOverride reads the settings override and override_only.
func NewOverride(reason string, only []string) Override {
	reason = strings.TrimSpace(reason)
	if notAReason.MatchString(reason) {
		return Override{}
	}
	return Override{Reason: reason, Only: only}
}

// ReasonFor is the reason if the override applies to the gate, and "" if not.
func (o Override) ReasonFor(name string, guard bool) string {
	if o.Only == nil && !guard || o.names(name) {
		return o.Reason
	}
	return ""
}

// names also finds a name that holds commas itself, and was split at them with the rest of the list.
func (o Override) names(name string) bool {
	if slices.Contains(o.Only, name) {
		return true
	}
	pieces := SplitNames(name)
	for i := 0; len(pieces) > 0 && i+len(pieces) <= len(o.Only); i++ {
		if slices.Equal(o.Only[i:i+len(pieces)], pieces) {
			return true
		}
	}
	return false
}

// SplitNames reads a comma-separated list. It is nil for a blank one.
func SplitNames(list string) []string {
	if strings.TrimSpace(list) == "" {
		return nil
	}
	names := strings.Split(list, ",")
	for i, name := range names {
		names[i] = strings.TrimSpace(name)
	}
	return names
}
