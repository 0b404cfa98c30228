// Package report writes results for people and other programs: text tables, CSV and JUnit.
package report

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"terraform-provider-rowcount/internal/engine"
)

const (
	widestCell     = 60
	longestLiteral = 80
	mostListed     = 10
)

// Count is a number with its noun.
func Count(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.FormatInt(n, 10) + " " + noun
}

// Some lists the first few items and counts the rest.
func Some(items []string) string {
	if len(items) <= mostListed {
		return strings.Join(items, "; ")
	}
	return fmt.Sprintf("%s; and %d more", strings.Join(items[:mostListed], "; "), len(items)-mostListed)
}

// Shorten cuts text to a number of characters, and marks the cut.
func Shorten(text string, most int) string {
	if runes := []rune(text[:min(len(text), 4*most+4)]); len(runes) > most {
		return string(runes[:most-3]) + "..."
	}
	return text
}

// Table aligns lines of cells. Each line is indented, which keeps Terraform from wrapping it.
func Table(lines [][]string) string {
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	for _, cells := range lines {
		for i, cell := range cells {
			cells[i] = strings.Map(printable, cell)
		}
		_, _ = fmt.Fprintf(w, "  %s\n", strings.Join(cells, "\t"))
	}
	_ = w.Flush()
	return strings.TrimRight(trailingSpaces.ReplaceAllString(b.String(), "\n"), "\n")
}

// trailingSpaces pad the empty cells at the end of a line.
var trailingSpaces = regexp.MustCompile(` +\n`)

// printable keeps data from breaking a table or steering a terminal.
func printable(r rune) rune {
	if unicode.IsControl(r) {
		return ' '
	}
	return r
}

// Rows is a Table of a result.
func Rows(columns []engine.Column, rows [][]engine.Value) string {
	lines := make([][]string, len(rows)+1)
	for _, c := range columns {
		lines[0] = append(lines[0], Shorten(c.Name, widestCell))
	}
	for i, row := range rows {
		for _, v := range row {
			lines[i+1] = append(lines[i+1], Cell(v))
		}
	}
	return Table(lines)
}

// Cell is a value in a Table.
func Cell(v engine.Value) string {
	if v.Kind == engine.Null {
		return "NULL"
	}
	return Shorten(v.Display(), widestCell)
}

// Key names a group or a row by the values of its key.
func Key(columns []string, key []engine.Value) string {
	parts := make([]string, len(key))
	for i, v := range key {
		parts[i] = columns[i] + " = " + Literal(v)
	}
	return strings.Join(parts, ", ")
}

// Literal is a value within a sentence, where text needs quotes to be told from a number or from null.
func Literal(v engine.Value) string {
	switch v.Kind {
	case engine.Null:
		return "null"
	case engine.Number, engine.Bool:
		return v.Text
	default:
		return strconv.Quote(Shorten(v.Display(), longestLiteral))
	}
}
