package rule

import (
	"fmt"
	"testing"
	"time"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-rowcount/internal/catalog"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/gate"
	"terraform-provider-rowcount/internal/tolerance"
)

func TestParseParent(t *testing.T) {
	for written, want := range map[string]Parent{
		"customers.id":         {catalog.Name{Schema: "own", Table: `"customers"`}, "id"},
		`sales . "a.b" . [id]`: {catalog.Name{Table: `"sales"."a.b"`}, "id"},
	} {
		for _, padding := range []string{"", " "} {
			parent, err := ParseParent(padding+written+padding, "own")
			require.NoError(t, err)
			assert.Equal(t, want, parent)
		}
	}
	for _, written := range []string{"customers", "customers.", `"customers.id"`} {
		_, err := ParseParent(written, "")
		require.ErrorContains(t, err, "a table and its column", written)
	}
}

func TestReadings(t *testing.T) {
	for _, tc := range []struct {
		written string
		column  engine.Column
		want    string
	}{
		{"1.50", engine.Column{Kind: engine.Text}, "[{text 1.50}]"},
		{"ab  ", engine.Column{Kind: engine.Text, Padded: true}, "[{text ab}]"},
		{"1.50", engine.Column{Kind: engine.Number}, "[{number 1.5}]"},
		{"true", engine.Column{Kind: engine.Number}, "[{number 1}]"},
		{"0", engine.Column{Kind: engine.Bool}, "[{boolean false}]"},
		{"0.1", engine.Column{Kind: engine.Number, FloatBits: 32}, "[{number 0.10000000149011612}]"},
		{"7", engine.Column{Loose: true}, "[{text 7} {number 7}]"},
		{"2024-02-29 10:00+02", engine.Column{Kind: engine.Instant}, "[{timestamp with a zone 2024-02-29T08:00:00Z}]"},
		{"2", engine.Column{Kind: engine.Bool}, "is not a boolean"},
		{"x", engine.Column{Kind: engine.UUID}, "is not a UUID"},
		{"{}", engine.Column{Kind: engine.JSON}, "test it with holds"},
	} {
		values, err := readings(tc.written, tc.column)
		assert.Contains(t, fmt.Sprint(values, err), tc.want, tc.written)
	}
}

func TestMaxAgeReadsAnAge(t *testing.T) {
	for age, want := range map[engine.Value]finding{
		engine.Int(3600):           {},
		engine.String("-Infinity"): {},
		{}:                         {failed: true, problem: "seen holds no date or timestamp"},
		engine.Numeric("5400.4"):   {failed: true, problem: "the newest seen is older than 1h", evidence: "  The newest seen is 1h30m old."},
		engine.Int(40 * 86400):     {failed: true, problem: "the newest seen is older than 1h", evidence: "  The newest seen is 40 days old."},
	} {
		found, err := MaxAge{Age: time.Hour}.read("seen", age)
		require.NoError(t, err)
		assert.Equal(t, want, found, age)
	}
}

func TestOnlyARuleThatIsNotSoftenedFailsItsCheck(t *testing.T) {
	two := finding{badRows: new(int64(2)), problem: "bad"}
	tolerated := Rule{Name: "a", Tolerance: tolerance.Tolerance{Percent: new(decimal.NewFromInt(20))}}.judge(two, 10)
	softened, unmet := Rule{Name: "b", OnUnmet: gate.Warn}.judge(two, 10), Rule{Name: "c"}.judge(two, 10)
	met := gate.Verdict{Passed: true, Summary: "t has 10 rows"}

	v := Outcome{Results: []Result{tolerated, softened}}.AddTo(met)
	assert.True(t, v.Passed)
	assert.Equal(t, "t has 10 rows; 1 of 2 rules met\n  unmet rule  bad rows  allowed  problem\n"+
		`  b           2         0        bad (on_unmet = "warn")`, v.Summary)
	assert.Equal(t, "a has 2 bad rows of 10 (allowed: 20%): bad", v.Parts[0].Summary)

	assert.False(t, Outcome{Results: []Result{unmet, softened}}.AddTo(met).Passed)
	assert.False(t, Outcome{Results: []Result{tolerated}}.AddTo(gate.Verdict{}).Passed, "rules do not make up for the count")
}
