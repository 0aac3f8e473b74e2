package console

import (
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// hide keeps a window from flashing up at each run.
func hide(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
}

// IsOwn reports whether this process has a console to itself, and so was not started from a shell.
func IsOwn() bool {
	var sharers [2]uint32
	list := windows.NewLazySystemDLL("kernel32.dll").NewProc("GetConsoleProcessList")
	count, _, _ := list.Call(uintptr(unsafe.Pointer(&sharers)), uintptr(len(sharers)))
	return count == 1
}
