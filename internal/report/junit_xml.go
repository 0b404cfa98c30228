package report

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"
	"time"
)

// encodedTest has the XML of each case from the end of its attributes on. Those are written last, since a
// test's name depends on the other tests.
type encodedTest struct {
	Test
	bodies [][]byte
}

const caseStart = "    <testcase"

func encodeTest(t Test) (*encodedTest, error) {
	encoded := &encodedTest{Test: t}
	for _, c := range t.Cases {
		element, err := xml.MarshalIndent(c, "    ", "  ")
		if err != nil {
			return nil, err
		}
		encoded.bodies = append(encoded.bodies, bytes.TrimPrefix(element, []byte(caseStart)))
	}
	return encoded, nil
}

// caseNames gives each test a name of its own, because CI systems keep one case of each class and name. The tests
// are sorted first, so that the names do not depend on the order in which they ran.
func caseNames(tests []*encodedTest) []string {
	slices.SortStableFunc(tests, func(a, b *encodedTest) int {
		return cmp.Or(cmp.Compare(a.Class, b.Class), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Key, b.Key))
	})
	shareAName := func(i, k int) bool {
		return k >= 0 && k < len(tests) && tests[i].Class == tests[k].Class && tests[i].Name == tests[k].Name
	}
	names := make([]string, len(tests))
	var taken Labels
	for i, t := range tests {
		if i > 0 && t.Class != tests[i-1].Class {
			taken = Labels{}
		}
		if shareAName(i, i-1) || shareAName(i, i+1) {
			names[i] = taken.Take(t.Qualified())
		} else {
			names[i] = taken.Take(t.Name)
		}
	}
	return names
}

type totals struct {
	tests, failures, errors, skipped int
	took                             time.Duration
}

func (t *totals) count(c Case) {
	t.tests++
	switch {
	case c.Failure != nil:
		t.failures++
	case c.Error != nil:
		t.errors++
	case c.Skipped != nil:
		t.skipped++
	}
}

func (t *totals) attributes() string {
	return fmt.Sprintf(`name="rowcount" tests="%d" failures="%d" errors="%d" skipped="%d" time="%.3f"`,
		t.tests, t.failures, t.errors, t.skipped, t.took.Seconds())
}

func document(tests []*encodedTest) []byte {
	var sum totals
	for _, t := range tests {
		sum.took += t.Took
		for _, c := range t.Cases {
			sum.count(c)
		}
	}
	var b bytes.Buffer
	fmt.Fprintf(&b, "%s<testsuites %s>\n  <testsuite %[2]s>\n", xml.Header, sum.attributes())
	for i, name := range caseNames(tests) {
		tests[i].write(&b, name)
	}
	b.WriteString("  </testsuite>\n</testsuites>\n")
	return b.Bytes()
}

func (t *encodedTest) write(b *bytes.Buffer, testName string) {
	for i, c := range t.Cases {
		name, took := testName, t.Took
		if c.Part != "" {
			name, took = testName+": "+c.Part, 0
		}
		b.WriteString(caseStart + ` name="`)
		_ = xml.EscapeText(b, []byte(name)) // a buffer takes every write
		fmt.Fprintf(b, `" classname="%s" time="%.3f"%s`+"\n", t.Class, took.Seconds(), t.bodies[i])
	}
}
