//go:build unix

package console

import (
	"os/exec"
	"syscall"
	"time"
)

// Isolate leaves a Command no terminal to ask on, and makes cancelling end its children too.
// SIGTERM lets git remove its lock files. SIGKILL follows, for a child that ignored it or was started just after it.
func Isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error {
		group := -cmd.Process.Pid
		time.AfterFunc(cmd.WaitDelay, func() { _ = syscall.Kill(group, syscall.SIGKILL) }) // the group has usually gone
		return syscall.Kill(group, syscall.SIGTERM)
	}
}
