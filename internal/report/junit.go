package report

import (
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
	encoded, err := encodeTest(t)
	if err != nil {
		return err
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
