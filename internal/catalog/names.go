package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"terraform-provider-rowcount/internal/engine"
)

// Names is the schemas, tables or columns among which a user's name is found, in constant time.
type Names struct {
	noun    string
	missing engine.Fault
	names   []string
	// Each maps a form of a name to its indexes.
	exact, folded, loose map[string][]int
}

func newNames(noun string, missing engine.Fault, names []string) *Names {
	n := &Names{noun: noun, missing: missing, names: names, exact: map[string][]int{}, folded: map[string][]int{}, loose: map[string][]int{}}
	for i, name := range names {
		n.exact[name] = append(n.exact[name], i)
		n.folded[fold(name)] = append(n.folded[fold(name)], i)
		n.loose[loosen(name)] = append(n.loose[loosen(name)], i)
	}
	return n
}

// ColumnNames indexes the columns of a result or a table.
func ColumnNames(columns []engine.Column) *Names {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.Name
	}
	return newNames("column", engine.MissingColumn, names)
}

// TableNames indexes tables by their names without a schema.
func TableNames(tables []engine.Table) *Names {
	names := make([]string, len(tables))
	for i, t := range tables {
		names[i] = t.Name
	}
	return newNames("table", engine.MissingTable, names)
}

func fold(name string) string {
	return strings.Map(func(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }, name)
}

func loosen(name string) string { return strings.ReplaceAll(fold(name), "_", "") }

// Find gives the index of a name as a user wrote it, perhaps with spaces or quotes around it.
func (n *Names) Find(written string) (int, error) { return n.find(spellings(written)...) }

// find takes the first spelling that is there exactly, else the one name that differs from the last only in case.
func (n *Names) find(spellings ...string) (int, error) {
	wanted := spellings[len(spellings)-1]
	found := n.folded[fold(wanted)]
	if i := slices.IndexFunc(spellings, func(s string) bool { return n.exact[s] != nil }); i >= 0 {
		found = n.exact[spellings[i]]
	}
	if len(found) == 0 {
		return 0, missingName{n, wanted}
	}
	if len(found) == 1 {
		return found[0], nil
	}
	candidates := slices.Compact(slices.Sorted(slices.Values(n.at(found))))
	if len(candidates) == 1 {
		return 0, engine.Errorf(engine.Failed, "two %ss are named %q; give one an alias", n.noun, candidates[0])
	}
	return 0, engine.Errorf(engine.Failed, "%s %q is ambiguous; write one of %s exactly", n.noun, wanted, quoted(candidates))
}

// Exact gives the indexes of the names that equal a name.
func (n *Names) Exact(name string) []int { return n.exact[name] }

// Folded is Exact, whatever the letter case.
func (n *Names) Folded(name string) []int { return n.folded[fold(name)] }

// Loose is Exact, whatever the letter case and the underscores.
func (n *Names) Loose(name string) []int { return n.loose[loosen(name)] }

// Name is the one at an index.
func (n *Names) Name(i int) string { return n.names[i] }

func (n *Names) at(indexes []int) []string {
	names := make([]string, len(indexes))
	for i, index := range indexes {
		names[i] = n.names[index]
	}
	return names
}

// missingName looks for near names only when it is printed, since many callers only ask whether a name is there.
type missingName struct {
	among  *Names
	wanted string
}

func (e missingName) Unwrap() error { return engine.Errorf(e.among.missing, "missing") }

func (e missingName) Error() string {
	message := fmt.Sprintf("%s %q does not exist", e.among.noun, e.wanted)
	if len(e.among.names) == 0 {
		return message
	}
	return message + "; the nearest names are " + quoted(nearest(e.wanted, e.among.names))
}

const mostSuggestions = 5

func nearest(wanted string, names []string) []string {
	distance := make(map[string]int, len(names))
	for _, name := range names {
		distance[name] = levenshtein.ComputeDistance(fold(wanted), fold(name))
	}
	sorted := slices.SortedFunc(slices.Values(names), func(a, b string) int { return cmp.Or(distance[a]-distance[b], cmp.Compare(a, b)) })
	return sorted[:min(len(sorted), mostSuggestions)]
}

func quoted(names []string) string {
	out := make([]string, len(names))
	for i, name := range names {
		out[i] = strconv.Quote(name)
	}
	return strings.Join(out, ", ")
}
