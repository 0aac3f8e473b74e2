//go:build unix

package git

import (
	"os/exec"
	"syscall"
)

// isolate leaves git no terminal for ssh or a hook to ask on, and makes cancelling end them too.
// SIGTERM lets git remove its lock files.
func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
}
