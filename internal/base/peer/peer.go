// Package peer asks the system which process is at the other end of a local socket.
package peer

import (
	"errors"
	"net"
)

// PID returns the id of the process that connected conn.
func PID(conn net.Conn) (pid int, err error) {
	local, ok := conn.(*net.UnixConn)
	if !ok {
		return 0, errors.ErrUnsupported
	}
	raw, err := local.SyscallConn()
	if err != nil {
		return 0, err
	}
	controlErr := raw.Control(func(fd uintptr) { pid, err = pidOf(fd) })
	return pid, errors.Join(controlErr, err)
}
