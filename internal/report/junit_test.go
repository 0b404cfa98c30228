package report

import (
	"encoding/xml"
	"os"
	"slices"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type writtenSuite struct {
	Tests   int    `xml:"tests,attr"`
	Skipped int    `xml:"skipped,attr"`
	Time    string `xml:"time,attr"`
	Cases   []struct {
		Name   string `xml:"name,attr"`
		Output string `xml:"system-out"`
	} `xml:"testcase"`
}

func written(t *testing.T, tests ...Test) writtenSuite {
	t.Helper()
	j, err := NewJUnit(t.TempDir())
	require.NoError(t, err)
	for _, test := range tests {
		require.NoError(t, j.Add(test))
	}
	return suiteOf(t, j)
}

func suiteOf(t *testing.T, j *JUnit) writtenSuite {
	t.Helper()
	content, err := os.ReadFile(j.path)
	require.NoError(t, err)
	var suites struct {
		Suite writtenSuite `xml:"testsuite"`
	}
	require.NoError(t, xml.Unmarshal(content, &suites))
	return suites.Suite
}

func passing(name, qualifier, key string) Test {
	return Test{Identity: Identity{name, qualifier, key}, Took: time.Second, Cases: []Case{{Output: key}}}
}

func TestCaseNamesDifferWhateverTheOrder(t *testing.T) {
	tests := []Test{passing("t", "at least 1", "a"), passing("t", "at least 1", "b"), passing("t", "in eu", "c"), passing("t", "", "d"), passing(`<"u">`, "in eu", "e")}
	for range 2 {
		names := map[string]string{}
		for _, c := range written(t, tests...).Cases {
			names[c.Output] = c.Name
		}
		assert.Equal(t, map[string]string{"a": "t (at least 1)", "b": "t (at least 1) #2", "c": "t (in eu)", "d": "t", "e": `<"u">`}, names)
		slices.Reverse(tests)
	}
}

func TestAFinalTestReplacesAProvisionalOneWithAllItsParts(t *testing.T) {
	provisional, final := passing("t", "", "a"), passing("t", "", "a")
	provisional.Provisional = true
	provisional.Cases = append(provisional.Cases, Case{Part: "gone"})
	final.Cases = append(final.Cases, Case{Part: "not_null(id)", Skipped: &Finding{}})
	suite := written(t, provisional, passing("u", "", "b"), final)
	require.Equal(t, 3, suite.Tests)
	assert.Equal(t, 1, suite.Skipped)
	assert.Equal(t, "2.000", suite.Time)
	assert.Equal(t, "t: not_null(id)", suite.Cases[1].Name)
}

func TestALargeReportLagsByLessThanATenthAndCatchesUpByItself(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		j, err := NewJUnit(t.TempDir())
		require.NoError(t, err)
		for i := range 1000 {
			require.NoError(t, j.Add(passing("t", "", strconv.Itoa(i))))
		}
		assert.InDelta(t, 950, suiteOf(t, j).Tests, 49)

		time.Sleep(writeDelay) // on synctest's clock
		synctest.Wait()
		assert.Equal(t, 1000, suiteOf(t, j).Tests)

		require.NoError(t, j.Add(passing("t", "", "last")))
		require.NoError(t, j.Flush())
		assert.Equal(t, 1001, suiteOf(t, j).Tests)
	})
}
