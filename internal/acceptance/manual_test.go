package acceptance

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// waitTally is the part of a message that depends on the machine's speed.
var waitTally = regexp.MustCompile(`gave up after \d+ polls? in [\d.]+s`)

// words is a text without what may differ between two runs, such as where Terraform wraps its lines.
func words(text string) string {
	return waitTally.ReplaceAllString(strings.Join(strings.Fields(text), " "), "gave up")
}

// A guide shows its example's output.txt. That of comparing is held to the demo's output.
func TestTheGuidesShowRealOutput(t *testing.T) {
	t.Parallel()
	for name, scenario := range map[string]struct{ faults, arguments []string }{
		"getting-started": {arguments: []string{"-var=column=email", "-var=release=2"}},
		"rules": {
			faults: []string{"insert into orders values (6, 42, 'PAID', 12, '2024-03-01'), (7, 1, 'paid', 20, '2024-02-29')"},
		},
		"waiting": {
			faults:    []string{"delete from schema_migrations where version = 42"},
			arguments: []string{"-var=timeout=3s"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			db := loadShop(t, inSQLite(t))
			db.Exec(scenario.faults...)
			stopped := example(t, db, name).Apply(scenario.arguments...).Fails("Assertion not met")
			assert.Contains(t, words(stopped.Raw), words(read(t, examplesDir, name, "output.txt")))
		})
	}
}

func TestTheDbtExamplePassesWhereDbtDoes(t *testing.T) {
	db := loadShop(t, inSQLite(t))
	p := example(t, db, "dbt")
	db.Exec("update orders set total = null, status = null, customer_id = null")
	p.Apply().OK().Omits("not met")
	db.Exec("delete from orders")
	p.Apply().OK().Omits("not met")
	db.Exec("insert into orders values (1, 1, 'paid', -1, null)")
	p.Apply().Fails("total is not negative 1 0")
}
