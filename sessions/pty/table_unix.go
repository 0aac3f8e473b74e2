//go:build unix

package pty

import "github.com/shirou/gopsutil/v4/process"

// ReadTable is empty if the processes cannot be listed.
func ReadTable() Table {
	pids, _ := process.Pids()
	table := Table{}
	for _, pid := range pids {
		above := parent(int(pid))
		table[above] = append(table[above], int(pid))
	}
	return table
}
