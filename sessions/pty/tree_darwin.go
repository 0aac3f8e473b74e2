package pty

import "golang.org/x/sys/unix"

const getTermios = unix.TIOCGETA

// adoptOrphans cannot be done on macOS, where they go to launchd; Tree finds them by the marker.
func adoptOrphans() error { return nil }

// Tree returns the program and all that it started.
func (p *Process) Tree() []int { return append(descendants(), marked(p.marker)...) }

// Stopped reports whether a signal has stopped a process.
func Stopped(pid int) bool {
	const stopped = 4 // SSTOP in sys/proc.h
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	return err == nil && info.Proc.P_stat == stopped
}
