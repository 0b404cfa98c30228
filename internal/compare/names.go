package compare

import (
	"fmt"

	"terraform-provider-rowcount/internal/catalog"
)

// candidates are the target's names that a name of the source may stand for: the same name, else those that differ
// only in letter case, else, if that is allowed, those that differ in underscores too.
func candidates(names *catalog.Names, name string, loose bool) []int {
	if exact := names.Exact(name); exact != nil {
		return exact
	}
	if folded := names.Folded(name); folded != nil || !loose {
		return folded
	}
	return names.Loose(name)
}

// adviseLooseNames tells of match_names where that would find a name that is missing.
func adviseLooseNames(names *catalog.Names, name string) string {
	found := names.Loose(name)
	if len(found) != 1 || names.Folded(name) != nil {
		return ""
	}
	return fmt.Sprintf(` (match_names = "loose" would take %s for it)`, names.Name(found[0]))
}
