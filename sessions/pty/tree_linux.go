package pty

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"

	"golang.org/x/sys/unix"
)

const getTermios = unix.TCGETS

// adoptOrphans keeps nohup and setsid children below this process when their parents end.
func adoptOrphans() error {
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		return fmt.Errorf("become a subreaper: %w", err)
	}
	return nil
}

// Tree returns the program and all that it started. A subreaper with no child is spared the reading
// of every process, which all keepers would do at once on quitting.
func (*Process) Tree() []int {
	var child unix.Siginfo
	if err := unix.Waitid(unix.P_ALL, 0, &child, unix.WEXITED|unix.WNOHANG|unix.WNOWAIT|unix.WALL, nil); errors.Is(err, unix.ECHILD) {
		return nil
	}
	return descendants()
}

// stat returns a process's state and parent, or zeros if it has gone. It is called for every process
// on the machine, so unlike gopsutil it reads one file and leaves next to no garbage in a keeper.
func stat(pid int) (state byte, parent int) {
	file, err := unix.Open("/proc/"+strconv.Itoa(pid)+"/stat", unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return 0, 0
	}
	defer unix.Close(file)
	var buffer [128]byte // the line begins "pid (name) state parent", and a name has at most 64 bytes
	n, _ := unix.Read(file, buffer[:])
	line := buffer[:max(n, 0)]
	_, afterName, _ := bytes.Cut(line[bytes.LastIndexByte(line, ')')+1:], []byte(" "))
	if len(afterName) < 2 {
		return 0, 0
	}
	number, _, _ := bytes.Cut(afterName[2:], []byte(" "))
	parent, _ = strconv.Atoi(string(number))
	return afterName[0], parent
}

// Stopped reports whether a signal has stopped a process.
func Stopped(pid int) bool {
	state, _ := stat(pid)
	return state == 'T'
}

func parent(pid int) int {
	_, parent := stat(pid)
	return parent
}
