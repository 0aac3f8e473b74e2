//go:build !windows

package procid

import (
	"context"
	"os"

	"golang.org/x/sys/unix"
)

// awaitSystem returns when the process or ctx ends, or at once if the system cannot tell.
func (id ID) awaitSystem(ctx context.Context) {
	fd, err := exitDescriptor(id.PID)
	if err != nil {
		return
	}
	_ = unix.SetNonblock(fd, true) // else the Read below fails
	file := os.NewFile(uintptr(fd), "process")
	defer file.Close()
	defer context.AfterFunc(ctx, func() { file.Close() })()
	conn, err := file.SyscallConn()
	if err != nil {
		return
	}
	_ = conn.Read(func(uintptr) bool { return !id.Alive() }) // AwaitExit finds out why it returned
}
