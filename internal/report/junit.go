package report

import (
	"bytes"
	"crypto/rand"
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"
)

// Case is one check in a JUnit report. At most one of Failure, Error and Skipped is set.
type Case struct {
	XMLName xml.Name `xml:"testcase"`
	Name    string   `xml:"name,attr"`
	Class   string   `xml:"classname,attr"`
	Seconds string   `xml:"time,attr"`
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

	mu          sync.Mutex
	cases       []encodedCase
	provisional map[string][]int
	version     int

	writing sync.Mutex
	written int
}

type encodedCase struct {
	Case
	xml []byte
}

// NewJUnit makes the folder. The file appears with the first case.
func NewJUnit(dir string) (*JUnit, error) {
	name := fmt.Sprintf("rowcount-%s-%.6s.xml", time.Now().UTC().Format("20060102T150405.000Z"), rand.Text())
	return &JUnit{path: filepath.Join(dir, name), provisional: map[string][]int{}}, os.MkdirAll(dir, 0o777)
}

// Add records a case. A provisional case gives way to a later, final one with the same key.
func (j *JUnit) Add(c Case, key string, provisional bool) error {
	encoded, err := xml.MarshalIndent(c, "    ", "  ")
	if err != nil {
		return err
	}
	j.mu.Lock()
	if earlier := j.provisional[key]; !provisional && len(earlier) > 0 {
		j.cases[earlier[0]], j.provisional[key] = encodedCase{c, encoded}, earlier[1:]
	} else {
		if provisional {
			j.provisional[key] = append(earlier, len(j.cases))
		}
		j.cases = append(j.cases, encodedCase{c, encoded})
	}
	j.version++
	version := j.version
	j.mu.Unlock()
	return j.save(version)
}

// save lets one write serve all the cases that were added while the last was under way.
func (j *JUnit) save(version int) error {
	j.writing.Lock()
	defer j.writing.Unlock()
	if j.written >= version {
		return nil
	}
	j.mu.Lock()
	cases, version := slices.Clone(j.cases), j.version
	j.mu.Unlock()
	if err := os.WriteFile(j.path+".tmp", document(cases), 0o666); err != nil {
		return err
	}
	if err := os.Rename(j.path+".tmp", j.path); err != nil {
		return err
	}
	j.written = version
	return nil
}

func document(cases []encodedCase) []byte {
	var failures, errs, skipped, size int
	for _, c := range cases {
		size += len(c.xml) + 1
		switch {
		case c.Failure != nil:
			failures++
		case c.Error != nil:
			errs++
		case c.Skipped != nil:
			skipped++
		}
	}
	totals := fmt.Sprintf(`name="rowcount" tests="%d" failures="%d" errors="%d" skipped="%d"`, len(cases), failures, errs, skipped)
	b := bytes.NewBuffer(make([]byte, 0, size+512))
	fmt.Fprintf(b, "%s<testsuites %s>\n  <testsuite %s>\n", xml.Header, totals, totals)
	for _, c := range cases {
		b.Write(c.xml)
		b.WriteByte('\n')
	}
	b.WriteString("  </testsuite>\n</testsuites>\n")
	return b.Bytes()
}
