package tfmodel

import (
	"strings"
	"time"
	_ "time/tzdata" // Windows and small containers have no zones of their own
)

// timeZone reads a zone's IANA name, or an offset.
func (r *reader) timeZone(name string) *time.Location {
	written := strings.TrimSpace(r.text(name))
	if t, err := time.Parse("Z07:00", written); err == nil {
		_, offset := t.Zone()
		return time.FixedZone(written, offset)
	}
	if strings.EqualFold(written, "UTC") {
		return time.UTC
	}
	zone, err := time.LoadLocation(written)
	// "Local" would depend on the machine that Terraform runs on.
	if err != nil || zone == time.Local {
		r.fail(name, `%s %q is an unknown zone; write its IANA name in the right letter case, such as "Europe/Berlin", or an offset such as "+05:30"`,
			name, written)
		return nil
	}
	return zone
}

// nameMap reads a map from names to names.
func (r *reader) nameMap(name string) map[string]string {
	names := map[string]string{}
	for key, v := range Fields(r.values[name]) {
		names[key] = as[string](v)
		if v.IsKnown() && strings.TrimSpace(names[key]) == "" {
			r.fail(name, "%s gives no name for %q", name, key)
		}
	}
	return names
}
