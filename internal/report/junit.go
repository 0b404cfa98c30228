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

// JUnit is one report file. Because the process may be killed at any time, the file is replaced whole, and after
// every Add while it is small. A large one waits until it has grown by a tenth, for writeDelay, or for Flush.
type JUnit struct {
	path string

	mu    sync.Mutex
	tests []*encodedTest
	// provisional holds indexes into tests, by key.
	provisional map[string][]int
	// added counts the cases that were ever added, and so numbers the versions of the report.
	added int
	// requested is the last version for which a write was started.
	requested int
	delayed   *time.Timer

	writing sync.Mutex
	written int
}

const (
	// smallReport is the most cases that are worth writing again for each test.
	smallReport = 100
	writeDelay  = 500 * time.Millisecond
)

// NewJUnit makes the folder. The file appears with the first test.
func NewJUnit(dir string) (*JUnit, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	name := fmt.Sprintf("rowcount-%s-%.6s.xml", time.Now().UTC().Format("20060102T150405.000Z"), rand.Text())
	return &JUnit{path: filepath.Join(dir, name), provisional: map[string][]int{}}, nil
}

// Add records a test, and writes the file if that is due.
func (j *JUnit) Add(t Test) error {
	encoded, err := encodeTest(t)
	if err != nil {
		return err
	}
	if due := j.insert(encoded); due {
		return j.Flush()
	}
	return nil
}

// insert reports whether the file must be written now. If not, it sees to it that it is written soon.
func (j *JUnit) insert(t *encodedTest) (due bool) {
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
	j.added += len(t.Cases)
	if j.added <= smallReport || j.added-j.requested >= j.added/10 {
		j.requested = j.added
		return true
	}
	if j.delayed == nil {
		j.delayed = time.AfterFunc(writeDelay, func() { _ = j.Flush() }) // the next Flush tries again
	}
	return false
}

// Flush writes the tests that the file does not hold yet.
func (j *JUnit) Flush() error {
	j.writing.Lock()
	defer j.writing.Unlock()
	tests, version := j.snapshot()
	if version == j.written {
		return nil
	}
	if err := os.WriteFile(j.path+".tmp", document(tests), 0o666); err != nil {
		return err
	}
	if err := os.Rename(j.path+".tmp", j.path); err != nil {
		return err
	}
	j.written = version
	return nil
}

// snapshot gives what to write, and calls off the delayed write.
func (j *JUnit) snapshot() (tests []*encodedTest, version int) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.delayed != nil {
		j.delayed.Stop()
		j.delayed = nil
	}
	return slices.Clone(j.tests), j.added
}
