//go:build unix

package browser

import (
	"os"
	"os/exec"
	"syscall"
)

// profileLock is in a profile while a browser has it.
const profileLock = "SingletonLock"

// setProcessGroup keeps Ctrl-C in Perch's terminal from the browser, which would look like the user closing its windows.
func setProcessGroup(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
}

// kill takes the whole group, as what was started may be a script that runs the browser.
func kill(p *os.Process) error { return syscall.Kill(-p.Pid, syscall.SIGKILL) }

// attachPipes gives the browser its ends of the pipes, as descriptors 3 and 4.
func attachPipes(cmd *exec.Cmd, read, write *os.File) error {
	cmd.ExtraFiles = []*os.File{read, write}
	return nil
}
