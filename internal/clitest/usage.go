package clitest

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// Usage is the most processor time and memory that one provider process took. It is zero but on Linux.
type Usage struct {
	Seconds   float64
	Megabytes int
}

// Measure is Wait, watching the CLI's providers.
func (p *Process) Measure() (r Run, used Usage) {
	done := make(chan Run)
	go func() { done <- p.Wait() }()
	for {
		select {
		case r = <-done:
			return r, used
		case <-time.After(10 * time.Millisecond):
		}
		lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", p.cmd.Process.Pid))
		for _, list := range lists {
			children, _ := os.ReadFile(list)
			for child := range strings.FieldsSeq(string(children)) {
				used.note(child)
			}
		}
	}
}

func (u *Usage) note(pid string) {
	stat, _ := os.ReadFile("/proc/" + pid + "/stat")
	status, _ := os.ReadFile("/proc/" + pid + "/status")
	_, peak, found := strings.Cut(string(status), "VmHWM:")
	if !found || !strings.Contains(string(stat), "(terraform-prov") {
		return
	}
	number := func(s string) int { n, _ := strconv.Atoi(s); return n }
	const userTicks, systemTicks, ticksPerSecond = 13, 14, 100
	fields := strings.Fields(string(stat))
	u.Seconds = max(u.Seconds, float64(number(fields[userTicks])+number(fields[systemTicks]))/ticksPerSecond)
	u.Megabytes = max(u.Megabytes, number(strings.Fields(peak)[0])/1024)
}
