//go:build unix

package pty

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	creack "github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// Process is a program on a terminal. A process may Start only one, and no other
// children, because it adopts and reaps everything below it.
type Process struct {
	*os.File // the terminal's far side
	PID      int

	marker string
	shell  bool
	exit   Exit
	done   chan struct{}
}

// Start runs c as the leader of a new terminal session. The marker is an entry
// of c.Env by which its descendants can be told where the system does not track them.
func Start(c Command, marker string) (*Process, error) {
	if err := adoptOrphans(); err != nil {
		return nil, err
	}
	cmd := &exec.Cmd{Path: c.Path, Args: c.Args, Env: c.Env, Dir: c.Dir}
	terminal, err := creack.StartWithSize(cmd, winsize(c.Cols, c.Rows))
	if err != nil {
		return nil, err
	}
	p := &Process{File: terminal, PID: cmd.Process.Pid, marker: marker, shell: c.Shell || interactiveShell(c.Args), done: make(chan struct{})}
	_ = cmd.Process.Release() // reap waits for it
	go p.reap()
	return p, nil
}

func winsize(cols, rows int) *creack.Winsize {
	return &creack.Winsize{Cols: uint16(cols), Rows: uint16(rows)}
}

func interactiveShell(args []string) bool {
	return strings.HasSuffix(filepath.Base(args[0]), "sh") &&
		!slices.ContainsFunc(args[1:], func(arg string) bool { return !strings.HasPrefix(arg, "-") })
}

func (p *Process) reap() {
	for {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, 0, nil)
		if errors.Is(err, syscall.EINTR) {
			continue
		}
		if err != nil {
			return
		}
		if pid == p.PID {
			p.exit = exitOf(status)
			close(p.done)
		}
	}
}

func exitOf(status syscall.WaitStatus) Exit {
	const bySignal = 128 // what programs that catch a signal add to it for their status
	exit, signal := Exit{Code: status.ExitStatus()}, syscall.Signal(status.ExitStatus()-bySignal)
	if status.Signaled() {
		signal = status.Signal()
		exit.Signal = unix.SignalName(signal)
	}
	exit.Asked = signal == syscall.SIGTERM || signal == syscall.SIGHUP
	return exit
}

// Done is closed when the program has ended.
func (p *Process) Done() <-chan struct{} { return p.done }

// Exit says how it ended, once Done.
func (p *Process) Exit() Exit { return p.exit }

// Resize sets the terminal's size.
func (p *Process) Resize(cols, rows int) error { return creack.Setsize(p.File, winsize(cols, rows)) }

// ResumeIfSuspended continues a full-screen program that has handed the terminal back
// to a shell which is not there, and reports whether it had.
func (p *Process) ResumeIfSuspended() bool {
	modes, err := unix.IoctlGetTermios(int(p.Fd()), getTermios)
	if err != nil || modes.Lflag&unix.ICANON == 0 {
		return false
	}
	_ = syscall.Kill(-p.PID, syscall.SIGCONT)
	return true
}

// Foreground returns the first process of the job that a shell waits for, or zero at its prompt.
func (p *Process) Foreground() int {
	group, err := unix.IoctlGetInt(int(p.Fd()), unix.TIOCGPGRP)
	if err != nil || group == p.PID {
		return 0
	}
	return group
}

// End sends SIGTERM to the program and all its descendants, and kills those
// that are left after grace. It returns when they are gone.
func (p *Process) End(grace time.Duration) {
	deadline := time.Now().Add(grace)
	asked := p.Tree()
	for _, pid := range asked {
		terminate(pid)
		if pid == p.PID && p.shell {
			_ = syscall.Kill(pid, syscall.SIGHUP) // at its prompt, a shell ignores SIGTERM
		}
	}
	select { // what it starts while ending, such as its last hooks, gets to run
	case <-p.done:
	case <-time.After(grace):
	}
	endAll(p.Tree, deadline, asked)
}

// descendants returns every process below this one.
func descendants() []int { return ReadTable().Below(os.Getpid()) }

func terminate(pid int) {
	_ = syscall.Kill(pid, syscall.SIGTERM) // it may have gone by itself
	_ = syscall.Kill(pid, syscall.SIGCONT)
}

// Detach makes cmd outlive its parent's terminal and process group.
func Detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }
