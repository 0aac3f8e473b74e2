//go:build unix

package console

import (
	"os/exec"
	"syscall"
)

// Isolate leaves a command no terminal to ask on, and makes cancelling end its children too.
// SIGTERM lets git remove its lock files.
func Isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
}
