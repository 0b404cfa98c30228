package connect

import (
	"bytes"
	"context"
	"errors"
	"os/exec"
	"strings"
	"sync"
	"time"

	"terraform-provider-rowcount/internal/engine"
)

const (
	commandTimeout = time.Minute
	// tokenReuse lets the connections of one burst share one run of the command.
	tokenReuse = 5 * time.Second
)

type passwords struct {
	fixed   string
	command []string

	mu      sync.Mutex
	token   string
	fetched time.Time
}

// get gives the password for a new connection. A token that the server has refused is not reused.
func (p *passwords) get(ctx context.Context, refused string) (string, error) {
	if len(p.command) == 0 {
		return p.fixed, nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.token == refused || time.Since(p.fetched) > tokenReuse {
		token, err := run(ctx, p.command)
		if err != nil {
			return "", err
		}
		p.token, p.fetched = token, time.Now()
	}
	return p.token, nil
}

func run(ctx context.Context, command []string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Stderr, cmd.WaitDelay = &stderr, time.Second
	stdout, err := cmd.Output()
	token := strings.TrimRight(string(stdout), "\r\n")
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return "", engine.Errorf(engine.Failed, "password_command did not finish within %s", commandTimeout)
	case ctx.Err() != nil, exited && !exit.Exited(): // Ctrl-C in a terminal signals the command too
		return "", engine.Errorf(engine.Failed, "password_command was interrupted")
	case exited:
		said := strings.TrimSpace(stderr.String())
		for line := range strings.Lines(token) {
			if secret := strings.TrimSpace(line); secret != "" {
				said = strings.ReplaceAll(said, secret, "(its output)")
			}
		}
		return "", engine.Errorf(engine.Failed, "password_command failed with exit code %d: %.2000s", exit.ExitCode(), said)
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return "", engine.Errorf(engine.Failed, "password_command could not run: %w; it is a program and its arguments, with no shell", err)
	case token == "":
		return "", engine.Errorf(engine.Failed, "password_command printed nothing")
	}
	return token, nil
}
