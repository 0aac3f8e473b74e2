// Package procid names a process for good, though the system reuses its id, and follows one that is not a child.
package procid

import (
	"context"
	"errors"
	"os"
	"runtime"
	"syscall"
	"time"
)

// checkEvery applies only where the system cannot tell of an exit.
const checkEvery = time.Second

// ID is one process.
type ID struct {
	PID int `json:"pid"`
	// Started is when it began. On Linux that is in clock ticks since the boot, which no change of the date disturbs.
	Started string `json:"started"`
}

// Of returns the process that has a pid now. One that has ended and waits to be reaped does not count.
func Of(pid int) (id ID, alive bool) {
	if pid <= 0 {
		return ID{}, false
	}
	id = ID{pid, started(pid)}
	return id, id.Started != ""
}

// Alive reports whether the process still runs.
func (id ID) Alive() bool {
	now, alive := Of(id.PID)
	return alive && now == id
}

// Terminate asks the process to end, which on Windows is to kill it. It does nothing if the process has gone.
func (id ID) Terminate() error {
	p, err := os.FindProcess(id.PID) // before the check: on Linux and Windows this handle cannot pass to another process
	if err == nil {
		defer func() { _ = p.Release() }()
	}
	switch {
	case !id.Alive():
		return nil
	case err != nil:
	case runtime.GOOS == "windows":
		err = p.Kill()
	default:
		err = p.Signal(syscall.SIGTERM)
	}
	if errors.Is(err, os.ErrProcessDone) {
		return nil
	}
	return err
}

// AwaitExit returns nil once the process has ended, or the error of ctx.
func (id ID) AwaitExit(ctx context.Context) error {
	id.awaitSystem(ctx)
	for id.Alive() {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(checkEvery):
		}
	}
	return nil
}
