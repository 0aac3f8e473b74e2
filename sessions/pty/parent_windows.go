package pty

import "github.com/shirou/gopsutil/v4/process"

// parent returns zero if the parent has ended. Windows goes on reporting its id, even once another process has that.
func parent(pid int) int {
	ppid, err := (&process.Process{Pid: int32(pid)}).Ppid()
	if err != nil || !startedBy(int(ppid), pid) {
		return 0
	}
	return int(ppid)
}

// startedBy reports whether a process had started by the time that another did.
func startedBy(pid, other int) bool {
	started := startTime(pid)
	return started != 0 && started <= startTime(other)
}
