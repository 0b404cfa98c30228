package testdb

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

// daemon runs the servers when the tests run as root, which they refuse to be. It has no shell and no files;
// unlike nobody, it is an account that sshd accepts.
const daemon = 1

var (
	mu       sync.Mutex
	cleanups []func() error
)

func atExit(f func() error) {
	mu.Lock()
	defer mu.Unlock()
	cleanups = append(cleanups, f)
}

func stopAll() (err error) {
	for _, f := range slices.Backward(cleanups) {
		err = errors.Join(err, f())
	}
	return err
}

// Root is the top of the repository.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// Need gives the path of a program, installing it if it must.
func Need(name string) (string, error) {
	script, err := os.Open(filepath.Join(Root(), "scripts", "need"))
	if err != nil {
		return "", err
	}
	defer script.Close()
	// Packages are tested at the same time, and two installs into one folder spoil each other.
	if err := syscall.Flock(int(script.Fd()), syscall.LOCK_EX); err != nil {
		return "", err
	}
	cmd := exec.Command(script.Name(), name)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s is missing: %w", name, err)
	}
	return strings.TrimSpace(string(out)), nil
}

// TempDir lasts until the tests end, and belongs to the user that servers run as.
func TempDir(files map[string]string) (string, error) {
	dir, err := os.MkdirTemp("", "rowcount-")
	if err != nil {
		return "", err
	}
	atExit(func() error { return os.RemoveAll(dir) })
	err = own(dir)
	for name, content := range files {
		path := filepath.Join(dir, name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o600), own(path))
	}
	if err != nil {
		return "", err
	}
	return dir, nil
}

func own(path string) error {
	if os.Geteuid() != 0 {
		return nil
	}
	return os.Chown(path, daemon, daemon)
}

// Command finds the libraries of a program that scripts/need unpacked from a Debian package.
func Command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Env = os.Environ()
	if root, _, _ := strings.Cut(program, "/usr/"); root != "" && root != program {
		libraries, _ := filepath.Glob(root + "/usr/lib/*-linux-*")
		more, _ := filepath.Glob(root + "/lib/*-linux-*")
		cmd.Env = append(cmd.Env, "LD_LIBRARY_PATH="+strings.Join(append(libraries, more...), ":"))
	}
	return cmd
}

func unprivileged(dir, program string, args ...string) *exec.Cmd {
	cmd := Command(program, args...)
	cmd.Dir = dir
	if os.Geteuid() == 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: daemon, Gid: daemon}}
	}
	return cmd
}

func complete(cmd *exec.Cmd) error {
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd.Path, err, out)
	}
	return nil
}

// supervise signals the server when its standard input closes, so it also ends if the tests are killed.
const supervise = `signal=$1; shift; exec 3<&0; "$@" & server=$!; (read -r _ <&3; kill -s "$signal" $server) & wait $server`

// serve starts a server in cmd.Dir and waits until it is ready.
func serve(cmd *exec.Cmd, stopSignal string, ready func() error) error {
	name := cmd.Path
	cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", supervise, "sh", stopSignal}, cmd.Args...)
	log, err := os.Create(filepath.Join(cmd.Dir, "server.log"))
	if err != nil {
		return err
	}
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	input, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	exited := make(chan struct{})
	go func() { _ = cmd.Wait(); close(exited) }()
	atExit(func() error { _ = input.Close(); <-exited; return nil })

	for deadline := time.After(3 * time.Minute); ; {
		err := ready()
		if err == nil {
			return nil
		}
		select {
		case <-time.After(50 * time.Millisecond):
			continue
		case <-exited:
		case <-deadline:
		}
		said, _ := os.ReadFile(log.Name())
		return fmt.Errorf("%s did not start: %w\n%s", name, err, said)
	}
}

// FreeAddress is a loopback address that nothing listens on.
func FreeAddress() (address, port string) {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		panic(err)
	}
	defer l.Close()
	return l.Addr().String(), Port(l.Addr().String())
}

// Port is that of a host:port.
func Port(address string) string {
	_, port, _ := net.SplitHostPort(address)
	return port
}

func listening(address string) func() error {
	return func() error {
		c, err := net.Dial("tcp", address)
		if err == nil {
			err = c.Close()
		}
		return err
	}
}
