package pty

import (
	"fmt"
	"os/exec"
	"sync"
	"syscall"
	"time"
	"unsafe"

	"github.com/charmbracelet/x/conpty"
	"golang.org/x/sys/windows"
)

// Process is a program on a pseudo-console. The process that Starts it joins a job
// which ends with it, so nothing that the program started can outlive its keeper.
type Process struct {
	*conpty.ConPty
	PID int

	marker  string
	closing sync.Once
	exit    Exit
	done    chan struct{}
}

// Start runs c on a new pseudo-console. The marker is an entry of c.Env by which its descendants can be told.
func Start(c Command, marker string) (*Process, error) {
	if err := joinJob(); err != nil {
		return nil, fmt.Errorf("make a job object: %w", err)
	}
	console, err := conpty.New(c.Cols, c.Rows, 0)
	if err != nil {
		return nil, err
	}
	pid, handle, err := console.Spawn(c.Path, c.Args, &syscall.ProcAttr{Dir: c.Dir, Env: c.Env})
	if err != nil {
		_ = console.Close()
		return nil, err
	}
	p := &Process{ConPty: console, PID: pid, marker: marker, done: make(chan struct{})}
	go p.wait(windows.Handle(handle))
	return p, nil
}

// joinJob leaves the job's handle open for good: the system closes it when this process ends.
func joinJob() error {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	if _, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
		return err
	}
	return windows.AssignProcessToJobObject(job, windows.CurrentProcess())
}

func (p *Process) wait(handle windows.Handle) {
	defer close(p.done)
	defer func() { _ = windows.CloseHandle(handle) }()
	var code uint32
	_, _ = windows.WaitForSingleObject(handle, windows.INFINITE)
	_ = windows.GetExitCodeProcess(handle, &code)
	p.exit = Exit{Code: int(code), Asked: code == uint32(windows.STATUS_CONTROL_C_EXIT)}
}

// Done is closed when the program has ended.
func (p *Process) Done() <-chan struct{} { return p.done }

// Exit says how it ended, once Done.
func (p *Process) Exit() Exit { return p.exit }

// ResumeIfSuspended reports false: Windows has no job control.
func (*Process) ResumeIfSuspended() bool { return false }

// End closes the console, which asks its programs to end, and kills what is left after grace.
func (p *Process) End(grace time.Duration) {
	go p.closing.Do(func() { _ = p.Close() }) // it waits for them
	select {
	case <-p.done:
	case <-time.After(grace):
	}
	endAll(func() []int { return append(descendants(), marked(p.marker)...) }, time.Time{}, nil)
}

// terminate kills, as a process without our console cannot be asked.
func terminate(pid int) { Kill(pid) }

// Detach makes cmd outlive its parent's console, and its job where that is allowed.
func Detach(cmd *exec.Cmd) {
	flags := uint32(windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP)
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	err := windows.QueryInformationJobObject(0, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)), nil)
	if err == nil && limits.BasicLimitInformation.LimitFlags&windows.JOB_OBJECT_LIMIT_BREAKAWAY_OK != 0 {
		flags |= windows.CREATE_BREAKAWAY_FROM_JOB
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: flags}
}
