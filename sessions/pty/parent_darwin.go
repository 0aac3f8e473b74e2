package pty

import "github.com/shirou/gopsutil/v4/process"

func parent(pid int) int {
	ppid, _ := (&process.Process{Pid: int32(pid)}).Ppid() // a process that has gone has no parent
	return int(ppid)
}
