package contents

import (
	"encoding/hex"
	"strconv"
	"unicode/utf8"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/report"
	"terraform-provider-rowcount/internal/sides"
)

// sample is a text table of differing rows: the key, and both values of each column that differs. Values are in the
// form in which they were compared. Where no key identifies them, it shows whole rows.
func (t *tally) sample() string {
	shown := t.shown()
	if len(shown) == 0 {
		return ""
	}
	lines := [][]string{{"row", "difference", "source", "target"}}
	for _, d := range shown {
		width := t.layout.keyWidth
		if width == 0 || t.layout.hasNullKey(d.row()) {
			width = len(t.layout.names)
		}
		key := report.Key(t.layout.names[:width], d.row()[:width])
		switch {
		case d.rows[sides.Target] == nil:
			lines = append(lines, []string{key, "missing on the target"})
		case d.rows[sides.Source] == nil:
			lines = append(lines, []string{key, "extra on the target"})
		}
		for _, i := range d.columns {
			source, target := d.rows[sides.Source][i], d.rows[sides.Target][i]
			lines = append(lines, []string{key, t.layout.names[i], excerpt(source, target), excerpt(target, source)})
		}
	}
	for i := range lines {
		lines[i] = append(lines[i], "", "")[:len(lines[0])] // a short line would end the table's columns
	}
	return report.Table(lines)
}

const (
	// leadIn is how many equal bytes an excerpt shows before the first that differs.
	leadIn        = 20
	excerptLength = 50
)

// excerpt shows a value from near where it first differs from another.
func excerpt(v, other engine.Value) string {
	same := 0
	for same < min(len(v.Text), len(other.Text)) && v.Text[same] == other.Text[same] {
		same++
	}
	switch {
	case v.Kind == engine.Null:
		return report.Cell(v)
	case v.Kind == engine.Number:
		return v.Text
	case same >= longestCell && abridgedEnd(v) != "":
		return report.Shorten(abridgedEnd(v), excerptLength)
	}
	text, prefix := v.Text[:min(len(v.Text), longestCell)], ""
	if same > 2*leadIn {
		start := min(same, len(text)) - leadIn
		for v.Kind != engine.Bytes && start > 0 && !utf8.RuneStart(text[start]) {
			start--
		}
		text, prefix = text[start:], "..."
	}
	if v.Kind == engine.Bytes {
		return prefix + report.Shorten("0x"+hex.EncodeToString([]byte(text)), 2*excerptLength)
	}
	return prefix + strconv.Quote(report.Shorten(text, excerptLength))
}
