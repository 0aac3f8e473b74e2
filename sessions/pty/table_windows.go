package pty

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// ReadTable is empty if the processes cannot be listed. It takes one snapshot, where gopsutil would take one for each process.
func ReadTable() Table {
	table := Table{}
	snapshot, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPPROCESS, 0)
	if err != nil {
		return table
	}
	defer func() { _ = windows.CloseHandle(snapshot) }()
	entry := windows.ProcessEntry32{Size: uint32(unsafe.Sizeof(windows.ProcessEntry32{}))}
	for err = windows.Process32First(snapshot, &entry); err == nil; err = windows.Process32Next(snapshot, &entry) {
		table[int(entry.ParentProcessID)] = append(table[int(entry.ParentProcessID)], int(entry.ProcessID))
	}
	return table
}
