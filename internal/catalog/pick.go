package catalog

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"terraform-provider-rowcount/internal/engine"
)

const mostSuggestions = 5

func pick(what string, missing engine.Fault, spellings, names []string) (string, error) {
	for _, s := range spellings {
		if slices.Contains(names, s) {
			return s, nil
		}
	}
	wanted := spellings[len(spellings)-1]
	alike := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !strings.EqualFold(name, wanted) })
	switch {
	case len(alike) == 1:
		return alike[0], nil
	case len(alike) > 1:
		slices.Sort(alike)
		return "", engine.Errorf(engine.Failed, "%s %q is ambiguous; write one of %s exactly", what, wanted, quoted(alike))
	case len(names) == 0:
		return "", engine.Errorf(missing, "%s %q does not exist", what, wanted)
	}
	return "", engine.Errorf(missing, "%s %q does not exist; the nearest names are %s", what, wanted, quoted(nearest(wanted, names)))
}

func nearest(wanted string, names []string) []string {
	distance := make(map[string]int, len(names))
	for _, name := range names {
		distance[name] = levenshtein.ComputeDistance(strings.ToLower(wanted), strings.ToLower(name))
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
