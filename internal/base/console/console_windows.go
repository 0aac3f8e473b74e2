package console

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// hide keeps a window from flashing up at each run.
func hide(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
}
