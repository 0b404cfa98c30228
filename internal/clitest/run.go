package clitest

import (
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Process is a run of the CLI that has started.
type Process struct {
	cmd *exec.Cmd
	t   testing.TB

	mu     sync.Mutex
	output strings.Builder
}

// Start starts the CLI.
func (p *Project) Start(args ...string) *Process {
	p.t.Helper()
	process := &Process{cmd: p.Command(args...), t: p.t}
	process.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // for Signal
	process.cmd.Stdout, process.cmd.Stderr = process, process
	require.NoError(p.t, process.cmd.Start())
	p.t.Cleanup(func() { _ = process.cmd.Process.Kill() })
	return process
}

func (p *Process) Write(b []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.Write(b)
}

func (p *Process) said() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.String()
}

// Await returns once the CLI has printed a text.
func (p *Process) Await(text string) {
	p.t.Helper()
	for deadline := time.Now().Add(time.Minute); !strings.Contains(p.said(), text); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			require.Fail(p.t, "never said: "+text, p.said())
		}
	}
}

// Interrupt is Ctrl-C.
func (p *Process) Interrupt() { p.Signal(syscall.SIGINT) }

// Signal reaches the CLI and its providers, as one from a terminal or a CI runner does.
func (p *Process) Signal(signal syscall.Signal) {
	require.NoError(p.t, syscall.Kill(-p.cmd.Process.Pid, signal))
}

// Wait waits for the end.
func (p *Process) Wait() Run {
	_ = p.cmd.Wait() // the exit code tells
	return Run{Code: p.cmd.ProcessState.ExitCode(), Raw: p.said(), t: p.t}
}

// Run is a finished run of the CLI.
type Run struct {
	Code int
	Raw  string

	t testing.TB
}

// Text is the output on one line, so that Terraform's wrapping does not matter.
func (r Run) Text() string { return strings.Join(strings.Fields(r.Raw), " ") }

// Exits requires an exit code, and that the provider did not break the protocol.
func (r Run) Exits(code int) Run {
	r.t.Helper()
	require.Equal(r.t, code, r.Code, r.Raw)
	return r.Omits("Provider produced|Plugin did not respond|DATA RACE")
}

// OK requires success, or no changes of a plan.
func (r Run) OK() Run {
	r.t.Helper()
	return r.Exits(0)
}

// Changes requires a plan that has changes.
func (r Run) Changes() Run {
	r.t.Helper()
	return r.Exits(2)
}

// diagnosticStart matches the start of an error or a warning, and of Terraform's lines about anything else.
var diagnosticStart = regexp.MustCompile(`(?m)^(Error: |Warning: |Plan: |Outputs:|\S+: (Creat|Modif|Destr|Refresh|Read|Still))`)

// Diagnostics gives each error or each warning on one line, without the word for its severity.
func (r Run) Diagnostics(severity string) (found []string) {
	starts := append(diagnosticStart.FindAllStringIndex(r.Raw, -1), []int{len(r.Raw)})
	for i, start := range starts[:len(starts)-1] {
		if text, ok := strings.CutPrefix(r.Raw[start[0]:starts[i+1][0]], severity+": "); ok {
			found = append(found, strings.Join(strings.Fields(text), " "))
		}
	}
	return found
}

// Fails requires one error that matches the whole pattern.
func (r Run) Fails(pattern string) Run {
	r.t.Helper()
	r.Exits(1)
	matched := slices.ContainsFunc(r.Diagnostics("Error"), regexp.MustCompile(pattern).MatchString)
	require.True(r.t, matched, "no error matches %q in:\n%s", pattern, r.Raw)
	return r
}

// Says requires output that matches each pattern.
func (r Run) Says(patterns ...string) Run {
	r.t.Helper()
	for _, pattern := range patterns {
		require.Regexp(r.t, pattern, r.Text())
	}
	return r
}

// Omits requires output that does not match.
func (r Run) Omits(pattern string) Run {
	r.t.Helper()
	require.NotRegexp(r.t, pattern, r.Text())
	return r
}
