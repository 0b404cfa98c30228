package postgres

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSettingsThatChangeACountAreMadeInTheTransaction(t *testing.T) {
	type settings = map[string]string
	for _, tc := range []struct{ asked, atStartUp, inTransaction settings }{
		{settings{"Search_Path": "a,b", "TimeZone": "UTC"}, settings{"timezone": "UTC"}, settings{"search_path": "a,b"}},
		{settings{"options": `-c search_path=a,\ b`}, settings{}, settings{"search_path": "a, b"}},
		{settings{"options": "-csearch_path=a --search-path=b"}, settings{}, settings{"search_path": "b"}},
		{settings{"options": "-c search_path=a", "search_path": "b"}, settings{}, settings{"search_path": "b"}},
		{settings{"options": "-c role=r -c app.tenant=7 -c timezone=UTC"}, settings{"timezone": "UTC"}, settings{"role": "r", "app.tenant": "7"}},
		{settings{"options": "endpoint=ep-1.x -c work_mem=1GB --cluster=c"}, settings{"options": "endpoint=ep-1.x -c work_mem=1GB --cluster=c"}, settings{}},
	} {
		atStartUp, inTransaction := splitSettings(tc.asked)
		assert.Equal(t, tc.atStartUp, atStartUp, tc.asked)
		assert.Equal(t, tc.inTransaction, inTransaction, tc.asked)
	}
}
