package pty

import (
	"slices"

	"github.com/shirou/gopsutil/v4/process"
)

// Table has the children of each process, at one moment.
type Table map[int][]int

// Below returns all the descendants of a process. The zero pid has none.
func (t Table) Below(pid int) []int {
	if pid == 0 {
		return nil
	}
	found, seen := []int{pid}, map[int]bool{pid: true} // ids that were reused could form a cycle
	for i := 0; i < len(found); i++ {
		for _, child := range t[found[i]] {
			if !seen[child] {
				found, seen[child] = append(found, child), true
			}
		}
	}
	return found[1:]
}

// Memory returns the resident bytes of all the descendants of a process.
func (t Table) Memory(pid int) (bytes uint64) {
	for _, below := range t.Below(pid) {
		if info, err := (&process.Process{Pid: int32(below)}).MemoryInfo(); err == nil { // else it has gone
			bytes += info.RSS
		}
	}
	return bytes
}

// HasDetached reports whether something that the program started has outlived its own parent, as with nohup, and still runs.
// What was there before the program, such as an agent's server, does not count, and nor does anything below that.
func (p *Process) HasDetached() bool {
	tree := p.Tree() // first, or a process that starts meanwhile would seem to have no parent
	table := ReadTable()
	attached := append(table.Below(p.PID), p.PID)
	for _, pid := range tree {
		if !slices.Contains(attached, pid) && startTime(pid) <= startTime(p.PID) {
			attached = append(append(attached, pid), table.Below(pid)...)
		}
	}
	return slices.ContainsFunc(tree, func(pid int) bool { return !slices.Contains(attached, pid) })
}

// startTime is zero for a process that has gone.
func startTime(pid int) int64 {
	started, _ := (&process.Process{Pid: int32(pid)}).CreateTime()
	return started
}
