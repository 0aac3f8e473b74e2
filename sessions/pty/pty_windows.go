package pty

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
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

	job     windows.Handle
	closing sync.Mutex // guards closed, and the console against use while it closes
	closed  bool
	exit    Exit
	done    chan struct{}
}

// Start runs c on a new pseudo-console. It needs no marker, as the job knows every descendant.
func Start(c Command, _ string) (*Process, error) {
	extension := strings.ToLower(filepath.Ext(c.Path))
	if (extension == ".cmd" || extension == ".bat") && strings.ContainsAny(strings.Join(c.Args[1:], ""), "\"&|<>^%!()\r\n") {
		return nil, errors.New("it is a batch file, and cmd.exe would run part of its arguments as commands")
	}
	job, err := joinJob()
	if err != nil {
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
	p := &Process{ConPty: console, PID: pid, job: job, done: make(chan struct{})}
	go p.wait(windows.Handle(handle))
	return p, nil
}

// joinJob leaves the job's handle open for good: the system closes it when this process ends.
func joinJob() (windows.Handle, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	if _, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
		return 0, err
	}
	return job, windows.AssignProcessToJobObject(job, windows.CurrentProcess())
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

// Foreground returns a process that a shell has started, or zero if there is none. Windows has no foreground job.
func (p *Process) Foreground() int {
	pids := p.Tree()
	if i := slices.IndexFunc(pids, func(pid int) bool { return parent(pid) == p.PID }); i >= 0 {
		return pids[i]
	}
	return 0
}

// Resize sets the console's size.
func (p *Process) Resize(cols, rows int) error {
	p.closing.Lock()
	defer p.closing.Unlock()
	if p.closed {
		return os.ErrClosed
	}
	return p.ConPty.Resize(cols, rows)
}

// End closes the console, which asks its programs to end, and kills what is left after grace.
func (p *Process) End(grace time.Duration) {
	const lastFrame = 200 * time.Millisecond // the console draws on a timer, and gives no end of file
	select {
	case <-p.done:
		time.Sleep(lastFrame)
	default:
	}
	p.closing.Lock()
	p.closed = true
	p.closing.Unlock()
	go func() { _ = p.Close() }() // it waits for them
	select {
	case <-p.done:
	case <-time.After(grace):
	}
	endAll(p.Tree, time.Time{}, nil)
}

// Tree returns the program and all that it started. It asks the job, since Windows reuses the id of a parent that has ended.
func (p *Process) Tree() (pids []int) {
	var list struct {
		assigned, listed uint32
		ids              [1024]uintptr // if there are more, the next round has them
	}
	_ = windows.QueryInformationJobObject(p.job, windows.JobObjectBasicProcessIdList, uintptr(unsafe.Pointer(&list)), uint32(unsafe.Sizeof(list)), nil)
	for _, id := range list.ids[:list.listed] {
		if int(id) != os.Getpid() {
			pids = append(pids, int(id))
		}
	}
	return pids
}

// terminate kills, as a process without our console cannot be asked.
func terminate(pid int) { Kill(pid) }

// Detach makes cmd outlive its parent's console, and its job where that is allowed.
func Detach(cmd *exec.Cmd) {
	flags := uint32(windows.CREATE_NO_WINDOW) // a hidden console of its own, which its children share
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	err := windows.QueryInformationJobObject(0, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)), nil)
	if err == nil && limits.BasicLimitInformation.LimitFlags&windows.JOB_OBJECT_LIMIT_BREAKAWAY_OK != 0 {
		flags |= windows.CREATE_BREAKAWAY_FROM_JOB
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: flags}
}

// Stopped reports whether a signal has stopped a process. Windows has no such signal.
func Stopped(int) bool { return false }
