package tfmodel

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestASummarysSubjectTellsOfTheFilter(t *testing.T) {
	long := "select " + strings.Repeat("column_name, ", 9) + "id from t"
	for _, tc := range [][3]string{
		{`{"table": "payment"}`, "payment", "payment"},
		{`{"table": "payment", "where": "amount > 9"}`, "payment (where amount > 9)", "payment (where amount > 9)"},
		{`{"table": "payment", "where": "amount > 9", "name": "large"}`, "large", "large (where amount > 9)"},
		{`{"sql": "` + long + `", "where": "id = 1"}`, long[:57] + "... (where id = 1)", long[:57] + "... (where id = 1)"},
	} {
		c := assertion(t, tc[0])
		assert.Equal(t, tc[1], c.Name)
		assert.Equal(t, tc[2], c.Check.Name)
	}
}

func TestANameHoldsNothingThatAnyEngineReadsAsAString(t *testing.T) {
	for _, sql := range []string{
		`'hunter2'`, `"hunter2"`, `$$hunter2$$`, `$tag$ it's hunter2 $tag$`, `E'a\' hunter2'`, `'a\' hunter2 \'b'`, `'a\', 'hunter2', 'b\'`,
		"1 # it's\n, 'hunter2' # it's", `"hunter2", $$'$$`, `1 /* hunter2 */`,
	} {
		name := assertion(t, fmt.Sprintf(`{"sql": %q}`, "select a, "+sql)).Name
		assert.Contains(t, name, "select a, ", sql)
		assert.NotContains(t, name, "hunter2", sql)
	}
}

func TestQualifier(t *testing.T) {
	assert.Empty(t, assertion(t, `{"table": "t"}`).Qualifier())
	assert.Equal(t, "in eu, by a and b, at least 3", assertion(t, `{"table": "t", "database": "eu", "group_by": ["a", "b"], "at_least": 3}`).Qualifier())
}
