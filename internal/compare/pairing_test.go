package compare

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-rowcount/internal/catalog"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/query"
)

func columns(names string) *query.Columns {
	var list []engine.Column
	for name := range strings.FieldsSeq(names) {
		list = append(list, engine.Column{Name: name})
	}
	return &query.Columns{List: list, Names: catalog.ColumnNames(list)}
}

func TestLayout(t *testing.T) {
	for name, tc := range map[string]struct {
		source, target string
		table          Table
		want           string
	}{
		"the primary key comes first": {"a id", "ID A", Table{}, "{[[1 0] [0 1]] 1 [] []}"},
		"a key that is written":       {"a id", "a id", Table{Key: []string{"A", "id"}}, "{[[0 0] [1 1]] 2 [] []}"},
		"no key":                      {"a id", "a id", Table{Key: []string{}}, "{[[0 0] [1 1]] 0 [] []}"},
		"an ignored primary key":      {"a id", "a id", Table{IgnoreColumns: []string{"id"}}, "{[[0 0]] 0 [] []}"},
		"a missing primary key":       {"a id", "a", Table{}, "{[[0 0]] 0 [column id is missing on the target] []}"},
		"only on the target":          {"id", "id b c", Table{IgnoreColumns: []string{"c"}}, "{[[0 0]] 1 [] [b]}"},
		"two match one":               {"id a_b ab", "id ab", Table{}, `the two columns "a_b" and "ab" both match the target's "ab"`},
		"one matches two":             {"id abc", "id a_bc ab_c", Table{}, `the two columns "a_bc" and "ab_c" both match the source's "abc"`},
		"the target's name ignored":   {"id ab", "id a_b", Table{IgnoreColumns: []string{"a_b"}}, `in ignore_columns, column "a_b" does not exist`},
	} {
		matcher := columnMatcher{columns: [2]*query.Columns{columns(tc.source), columns(tc.target)}, loose: true}
		l, err := matcher.layout(&pair{Table: tc.table}, []string{"id"})
		assert.Contains(t, fmt.Sprint(l, err), tc.want, name)
	}
}

func TestOneTargetStandsForOneTable(t *testing.T) {
	pairOf := func(from, to, written string) *pair {
		return &pair{Table: Table{TargetTable: written}, tables: [2]engine.Table{{Name: from}, {Name: to}}}
	}
	pairs := []*pair{
		pairOf("orders", "orders", ""), pairOf("Orders", "orders", ""), pairOf("archive", "orders", "orders"),
		pairOf("Items", "items", ""), pairOf("ITEMS", "items", ""), pairOf("Plans", "plans", ""),
	}
	dropContestedTargets(pairs)
	var kept []bool
	for _, p := range pairs {
		kept = append(kept, p.hasTarget())
	}
	assert.Equal(t, []bool{true, false, true, false, false, true}, kept)
}
