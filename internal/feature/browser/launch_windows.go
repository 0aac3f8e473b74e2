package browser

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// profileLock is in a profile while a browser has it.
const profileLock = "lockfile"

// setProcessGroup keeps Ctrl-C in Perch's console from the browser.
func setProcessGroup(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

func kill(p *os.Process) error { return p.Kill() }

// attachPipes gives the browser its ends of the pipes, as inherited handles that a flag names.
func attachPipes(cmd *exec.Cmd, read, write *os.File) error {
	handles := []syscall.Handle{syscall.Handle(read.Fd()), syscall.Handle(write.Fd())}
	for _, handle := range handles {
		if err := syscall.SetHandleInformation(handle, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT); err != nil {
			return fmt.Errorf("share a pipe with the browser: %w", err)
		}
	}
	cmd.SysProcAttr.AdditionalInheritedHandles = handles
	cmd.Args = append(cmd.Args, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", handles[0], handles[1]))
	return nil
}
