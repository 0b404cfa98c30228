package mysql

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-rowcount/internal/sqltext"
)

func scanned(t *testing.T, sql string) sqltext.Text {
	t.Helper()
	text, err := sqltext.Scan(newLanguage(""), sql)
	require.NoError(t, err)
	return text
}

func TestClassify(t *testing.T) {
	for _, tc := range []struct {
		level   string
		code    int64
		mariaDB bool
		want    severity
	}{
		{"Warning", 1292, false, doubtful},
		{"Note", 1292, true, doubtful},
		{"Warning", 9999, false, doubtful},
		{"Warning", 1260, true, cutShort},
		{"Warning", 1287, true, harmless},
		{"Note", 1003, false, harmless},
		{"Warning", 4079, false, harmless},
		{"Warning", 4079, true, doubtful},
	} {
		assert.Equal(t, tc.want, classify(tc.level, tc.code, tc.mariaDB), tc)
	}
}

func TestTheTallyIsTheLastColumn(t *testing.T) {
	sql, ok := withWarningTally(scanned(t, "SELECT count(*), (SELECT 1 FROM u), 'from' FROM t"))
	assert.True(t, ok)
	assert.Equal(t, "SELECT count(*), (SELECT 1 FROM u), 'from' , IF(count(*) >= 0, @@warning_count, 1) FROM t", sql)
	for _, other := range []string{"SELECT (SELECT count(*) FROM t)", "SELECT count(*) FROM t UNION SELECT 1", "WITH c AS (SELECT 1) SELECT count(*) FROM c"} {
		_, ok := withWarningTally(scanned(t, other))
		assert.False(t, ok, other)
	}
}
