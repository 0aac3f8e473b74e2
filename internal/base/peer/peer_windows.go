package peer

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

func pidOf(fd uintptr) (int, error) {
	const getPeerPID = 0x58000100 // SIO_AF_UNIX_GETPEERPID
	var pid, written uint32
	err := windows.WSAIoctl(windows.Handle(fd), getPeerPID, nil, 0, (*byte)(unsafe.Pointer(&pid)), uint32(unsafe.Sizeof(pid)), &written, nil, 0)
	return int(pid), err
}
