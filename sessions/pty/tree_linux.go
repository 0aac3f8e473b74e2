package pty

import (
	"bytes"
	"errors"
	"fmt"
	"os"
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

// statFields reads one small file, where gopsutil reads several: closing many sessions at once feels it.
func statFields(pid int) [][]byte {
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat") // a process that has gone has none
	return bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
}

// Stopped reports whether a signal has stopped a process.
func Stopped(pid int) bool {
	afterName := statFields(pid)
	return len(afterName) > 0 && string(afterName[0]) == "T"
}

func parent(pid int) int {
	afterName := statFields(pid)
	if len(afterName) < 2 {
		return 0
	}
	ppid, _ := strconv.Atoi(string(afterName[1]))
	return ppid
}
