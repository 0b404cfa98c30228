package clitest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"terraform-provider-rowcount/internal/testdb"
)

// Project is a folder of configuration with its own home and state.
type Project struct {
	Dir string
	CLI string   // the program's path
	Env []string // later entries win

	t testing.TB
}

// Bare is a project that has no provider until one is installed for it.
func Bare(t testing.TB) *Project {
	t.Helper()
	p := &Project{Dir: t.TempDir(), CLI: Program(t, CLI()), t: t}
	p.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + p.Dir, "TMPDIR=" + os.TempDir(), "CHECKPOINT_DISABLE=1", "TF_IN_AUTOMATION=1", "TF_INPUT=0",
		"GORACE=halt_on_error=1 atexit_sleep_ms=0",
	}
	p.Write("versions.tf", fmt.Sprintf("terraform {\n  required_providers {\n    rowcount = { source = %q }\n  }\n}\n", Source))
	return p
}

// New is a project that needs no init. A database, if not nil, is its default one.
func New(t testing.TB, db *testdb.DB) *Project {
	t.Helper()
	p := Bare(t)
	p.Override(Source, binaryDir(Mirror(t)))
	if db != nil {
		p.Set("ROWCOUNT_URL", db.URL()).Set("ROWCOUNT_PASSWORD", db.Password())
	}
	return p
}

// Override takes a provider from a folder.
func (p *Project) Override(source, dir string) {
	p.Write("cli.tfrc", fmt.Sprintf("provider_installation {\n  dev_overrides {\n    %q = %q\n  }\n}\n", source, dir))
	p.Set("TF_CLI_CONFIG_FILE", p.Path("cli.tfrc"))
}

// Set sets an environment variable.
func (p *Project) Set(name, value string) *Project {
	p.Env = append(p.Env, name+"="+value)
	return p
}

// Path is that of a file of the project.
func (p *Project) Path(name string) string { return filepath.Join(p.Dir, name) }

// Write writes a file.
func (p *Project) Write(name, content string) {
	p.t.Helper()
	require.NoError(p.t, os.MkdirAll(filepath.Dir(p.Path(name)), 0o755))
	require.NoError(p.t, os.WriteFile(p.Path(name), []byte(content), 0o700))
}

// Read reads a file, which is empty if it is not there.
func (p *Project) Read(name string) string {
	content, _ := os.ReadFile(p.Path(name))
	return string(content)
}

// Config writes main.tf.
func (p *Project) Config(format string, args ...any) *Project {
	p.t.Helper()
	p.Write("main.tf", fmt.Sprintf(format, args...))
	return p
}

// Command is a run of the CLI that has not started.
func (p *Project) Command(args ...string) *exec.Cmd {
	cmd := exec.Command(p.CLI, slices.Insert(args, 1, "-no-color")...)
	cmd.Dir, cmd.Env = p.Dir, p.Env
	return cmd
}

// Run runs the CLI to its end.
func (p *Project) Run(args ...string) Run { return p.Start(args...).Wait() }

// Plan exits with 0 for no changes, 1 for an error and 2 for changes.
func (p *Project) Plan(args ...string) Run {
	return p.Run(append([]string{"plan", "-detailed-exitcode"}, args...)...)
}

// Apply asks for no approval.
func (p *Project) Apply(args ...string) Run {
	return p.Run(append([]string{"apply", "-auto-approve"}, args...)...)
}

// Destroy asks for no approval.
func (p *Project) Destroy(args ...string) Run {
	return p.Run(append([]string{"destroy", "-auto-approve"}, args...)...)
}

type state struct {
	Outputs   map[string]struct{ Value json.RawMessage }
	Resources []struct {
		Type, Name string
		Instances  []struct{ Attributes map[string]json.RawMessage }
	}
}

func (p *Project) state() (s state) {
	p.t.Helper()
	if content := p.Read("terraform.tfstate"); content != "" {
		require.NoError(p.t, json.Unmarshal([]byte(content), &s))
	}
	return s
}

// Output is an output in state, as compact JSON.
func (p *Project) Output(name string) string { return compact(p.state().Outputs[name].Value) }

// Attribute is "type.name.attribute" of each instance in state, as compact JSON with spaces between.
func (p *Project) Attribute(address string) string {
	var values []string
	for _, r := range p.state().Resources {
		if attribute, found := strings.CutPrefix(address, r.Type+"."+r.Name+"."); found {
			for _, instance := range r.Instances {
				values = append(values, compact(instance.Attributes[attribute]))
			}
		}
	}
	return strings.Join(values, " ")
}

func compact(value json.RawMessage) string {
	var b bytes.Buffer
	_ = json.Compact(&b, value) // there may be none
	return b.String()
}
