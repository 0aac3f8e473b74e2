// Package ssh runs the user's own ssh, and carries many streams over one such connection.
//
// It adds no transport security and opens no port. It never accepts a host key, and forwards
// neither the agent, X11 nor any port that the user's configuration names.
package ssh

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"perch/internal/base/console"
	"perch/internal/base/plain"
)

// Program is ssh, with the environment to run it in.
type Program struct {
	Path string
	Env  []string
}

// CheckDestination refuses what ssh would take for an option, or for more than one word.
func CheckDestination(destination string) error {
	odd := func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) }
	if destination == "" || destination[0] == '-' || strings.ContainsFunc(destination, odd) {
		return fmt.Errorf("%q is no destination; give a host from ~/.ssh/config, user@host or ssh://user@host:port", destination)
	}
	return nil
}

// Command returns ssh, set to have the user's shell at destination run a command line.
func (p Program) Command(ctx context.Context, destination, line string) *exec.Cmd {
	args := []string{"-T", "-a", "-x"}
	for _, option := range []string{
		"ClearAllForwardings=yes", "PermitLocalCommand=no", "RemoteCommand=none", "ConnectTimeout=10",
		"ControlPath=none", // a shared connection that died in the laptop's sleep would hang each new attempt
	} {
		args = append(args, "-o", option)
	}
	return console.Command(ctx, p.Path, p.Env, "", append(args, "--", destination, line)...)
}

// Process is a running ssh. Reading and writing it are the remote command's standard output and input.
type Process struct {
	io.Reader
	io.Writer
	stop   func()
	ended  chan struct{}
	stderr lastBytes
}

// Start runs Command with no terminal to ask on, until ctx ends or the Process is closed.
func (p Program) Start(ctx context.Context, destination, line string) (*Process, error) {
	ctx, cancel := context.WithCancel(ctx)
	cmd := p.Command(ctx, destination, line)
	console.Isolate(cmd)
	process := &Process{stop: cancel, ended: make(chan struct{})}
	closePipes, err := process.startWithPipes(cmd)
	if err != nil {
		cancel()
		return nil, err
	}
	context.AfterFunc(ctx, closePipes)
	go func() {
		defer close(process.ended)
		_ = cmd.Wait() // what it wrote says more than its status
	}()
	return process, nil
}

// startWithPipes makes its own, as Wait would close those of StdoutPipe before they are read to the end.
func (p *Process) startWithPipes(cmd *exec.Cmd) (closePipes func(), err error) {
	stdin, in, inErr := os.Pipe()
	out, stdout, outErr := os.Pipe()
	defer stdin.Close()
	defer stdout.Close()
	closePipes = func() { _ = errors.Join(in.Close(), out.Close()) } // nothing is left to save
	p.Reader, p.Writer = out, in
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, &p.stderr
	err = errors.Join(inErr, outErr)
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		closePipes()
	}
	return closePipes, err
}

// Close ends ssh, and returns once it has gone.
func (p *Process) Close() error {
	p.stop()
	<-p.ended
	return nil
}

// Failure gives ssh a moment to end by itself, and returns the last that it said. It is nil if ssh said nothing.
func (p *Process) Failure() error {
	select {
	case <-p.ended:
	case <-time.After(time.Second):
	}
	return failureIn(p.stderr.String())
}

// The failures that trying again does not cure.
var (
	// ErrDenied says that the machine accepted none of the user's keys or answers.
	ErrDenied = errors.New("the login was refused")
	// ErrHostKey says that the machine's key is unknown or has changed.
	ErrHostKey = errors.New("its host key is not trusted")
)

func failureIn(stderr string) error {
	lines := slices.DeleteFunc(strings.Split(stderr, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
	if len(lines) == 0 {
		return nil
	}
	said := plain.Line(strings.Join(lines[max(0, len(lines)-2):], " "), 400)
	switch {
	case strings.Contains(stderr, "REMOTE HOST IDENTIFICATION HAS CHANGED"):
		return fmt.Errorf("%w, as it differs from the one in known_hosts", ErrHostKey)
	case strings.Contains(said, "Host key verification failed"):
		return fmt.Errorf("%w: %s", ErrHostKey, said)
	case strings.Contains(stderr, "agent refused operation"):
		return fmt.Errorf("%w: your SSH agent would not sign, and may be locked", ErrDenied)
	case strings.Contains(said, "Permission denied ("), strings.Contains(said, "Too many authentication failures"):
		return fmt.Errorf("%w: %s", ErrDenied, said)
	}
	return errors.New(said)
}

// AgentIsEmpty reports whether there is an agent, and it offers no key. So it is when locked.
func AgentIsEmpty(ctx context.Context, sshAdd Program) bool {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	exit, failed := errors.AsType[*exec.ExitError](console.Command(ctx, sshAdd.Path, sshAdd.Env, "", "-l").Run())
	return failed && exit.ExitCode() == 1
}

// lastBytes keeps the end of what is written to it.
type lastBytes struct {
	mu   sync.Mutex // guards kept
	kept []byte
}

func (b *lastBytes) Write(data []byte) (int, error) {
	const limit = 4 << 10
	b.mu.Lock()
	defer b.mu.Unlock()
	b.kept = append(b.kept, data...)
	b.kept = b.kept[max(0, len(b.kept)-limit):]
	return len(data), nil
}

func (b *lastBytes) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return string(b.kept)
}
