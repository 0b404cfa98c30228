package report

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"
)

// Test is one check or comparison in a JUnit report.
type Test struct {
	Identity
	Class string
	Took  time.Duration
	// Provisional says that a later, final test with the same key takes its place.
	Provisional bool
	Cases       []Case
}

// Case is a test as a whole, or one of its parts. At most one of Failure, Error and Skipped is set.
type Case struct {
	XMLName xml.Name `xml:"testcase"`
	// Part is "" for the whole.
	Part    string   `xml:"-"`
	Failure *Finding `xml:"failure"`
	Error   *Finding `xml:"error"`
	Skipped *Finding `xml:"skipped"`
	Output  string   `xml:"system-out,omitempty"`
}

// Finding is why a case did not pass.
type Finding struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// JUnit is one report file. It is whole after every Add, because Terraform may kill the process at any time.
type JUnit struct {
	path string

	mu    sync.Mutex
	tests []*encodedTest
	// provisional holds indexes into tests, by key.
	provisional map[string][]int
	version     int

	writing sync.Mutex
	written int
}

// encodedTest has the XML of each case from the end of its attributes on. Those are written last, since a
// test's name depends on the other tests.
type encodedTest struct {
	Test
	bodies [][]byte
}

const caseStart = "    <testcase"

// NewJUnit makes the folder. The file appears with the first test.
func NewJUnit(dir string) (*JUnit, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	name := fmt.Sprintf("rowcount-%s-%.6s.xml", time.Now().UTC().Format("20060102T150405.000Z"), rand.Text())
	return &JUnit{path: filepath.Join(dir, name), provisional: map[string][]int{}}, nil
}

// Add records a test, and writes the file.
func (j *JUnit) Add(t Test) error {
	encoded := &encodedTest{Test: t}
	for _, c := range t.Cases {
		element, err := xml.MarshalIndent(c, "    ", "  ")
		if err != nil {
			return err
		}
		encoded.bodies = append(encoded.bodies, bytes.TrimPrefix(element, []byte(caseStart)))
	}
	return j.save(j.insert(encoded))
}

// insert gives the first version of the report that holds the test.
func (j *JUnit) insert(t *encodedTest) int {
	j.mu.Lock()
	defer j.mu.Unlock()
	switch earlier := j.provisional[t.Key]; {
	case t.Provisional:
		j.provisional[t.Key] = append(earlier, len(j.tests))
		j.tests = append(j.tests, t)
	case len(earlier) > 0:
		j.provisional[t.Key] = earlier[1:]
		j.tests[earlier[0]] = t
	default:
		j.tests = append(j.tests, t)
	}
	j.version++
	return j.version
}

// save lets one write serve all the tests that were added while the last was under way.
func (j *JUnit) save(version int) error {
	j.writing.Lock()
	defer j.writing.Unlock()
	if j.written >= version {
		return nil
	}
	j.mu.Lock()
	tests, version := slices.Clone(j.tests), j.version
	j.mu.Unlock()
	if err := os.WriteFile(j.path+".tmp", document(tests), 0o666); err != nil {
		return err
	}
	if err := os.Rename(j.path+".tmp", j.path); err != nil {
		return err
	}
	j.written = version
	return nil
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
