// Package clitest runs the real CLI on the provider as it is built, for tests and benchmarks.
package clitest

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"terraform-provider-rowcount/internal/testdb"
)

// The provider as tests install it.
const (
	Source  = "terraform.local/local/rowcount"
	Version = "9.9.9"
)

// CLI is the name, for scripts/need, of the CLI under test: ROWCOUNT_TEST_CLI, or terraform.
func CLI() string { return cmp.Or(os.Getenv("ROWCOUNT_TEST_CLI"), "terraform") }

// Raced reports tests, and so a provider, built with the race detector.
func Raced() bool {
	info, _ := debug.ReadBuildInfo()
	return slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// Mirror is a filesystem mirror that holds the provider.
func Mirror(t testing.TB) string {
	t.Helper()
	testdb.SkipIfShort(t)
	dir, err := mirror()
	require.NoError(t, err)
	return dir
}

// Binary is the provider's program.
func Binary(t testing.TB) string {
	t.Helper()
	return filepath.Join(binaryDir(Mirror(t)), "terraform-provider-rowcount")
}

func binaryDir(mirror string) string {
	return filepath.Join(mirror, Source, Version, runtime.GOOS+"_"+runtime.GOARCH)
}

var mirror = sync.OnceValues(func() (string, error) {
	dir, err := testdb.TempDir(nil)
	if err != nil {
		return "", err
	}
	build := exec.Command("go", "build", fmt.Sprint("-race=", Raced()), "-ldflags=-s -w -X main.version="+Version,
		"-o", filepath.Join(binaryDir(dir), "terraform-provider-rowcount"), ".")
	cgo := "CGO_ENABLED=0"
	if Raced() {
		cgo = "CGO_ENABLED=1" // the race detector needs it
	}
	build.Dir, build.Env = testdb.Root(), append(os.Environ(), cgo)
	if out, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, out)
	}
	return dir, nil
})

var programs sync.Map

// Program gives the path of a program that scripts/need knows.
func Program(t testing.TB, name string) string {
	t.Helper()
	testdb.SkipIfShort(t)
	find, _ := programs.LoadOrStore(name, sync.OnceValues(func() (string, error) { return testdb.Need(name) }))
	path, err := find.(func() (string, error))()
	require.NoError(t, err)
	return path
}
