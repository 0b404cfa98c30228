package engine

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// SQL is text with bound values in their places. Placeholders are numbered only when it is rendered, so
// pieces combine freely.
type SQL []piece

type piece struct {
	text  string
	value Value // bound unless Null
}

// Raw is trusted SQL text.
func Raw(text string) SQL { return SQL{{text: text}} }

// Bound is a value that never becomes text.
func Bound(v Value) SQL {
	if v.Kind == Null {
		return Raw(" NULL ") // an untyped null parameter is refused where the keyword is not
	}
	return SQL{{value: v}}
}

// Integers is a list of numbers of our own, such as for IN.
func Integers(numbers []int64) SQL {
	texts := make([]string, len(numbers))
	for i, n := range numbers {
		texts[i] = strconv.FormatInt(n, 10)
	}
	return Raw(strings.Join(texts, ", "))
}

// Concat puts pieces in a row.
func Concat(parts ...SQL) SQL { return slices.Concat(parts...) }

// Join puts a separator between pieces.
func Join(parts []SQL, separator string) SQL {
	var out SQL
	for i, p := range parts {
		if i > 0 {
			out = append(out, piece{text: separator})
		}
		out = append(out, p...)
	}
	return out
}

// Format replaces each %s of a constant format with the next part.
func Format(format string, parts ...SQL) SQL {
	var out SQL
	for _, p := range parts {
		before, after, _ := strings.Cut(format, "%s")
		out = append(append(out, piece{text: before}), p...)
		format = after
	}
	return append(out, piece{text: format})
}

// Values are the bound values, in order.
func (s SQL) Values() []Value {
	var values []Value
	for _, p := range s {
		if p.value.Kind != Null {
			values = append(values, p.value)
		}
	}
	return values
}

// WithLimit adds the LIMIT clause that most engines have.
func WithLimit(query SQL, n, skipped int64) SQL {
	if skipped == 0 {
		return Concat(query, Raw(fmt.Sprintf(" LIMIT %d", n)))
	}
	return Concat(query, Raw(fmt.Sprintf(" LIMIT %d OFFSET %d", n, skipped)))
}

// Render gives the statement and its arguments.
func Render(d Dialect, s SQL) (string, []Value) {
	var text strings.Builder
	var args []Value
	for _, p := range s {
		text.WriteString(p.text)
		if p.value.Kind != Null {
			args = append(args, p.value)
			text.WriteString(d.Placeholder(len(args), p.value))
		}
	}
	return text.String(), args
}
