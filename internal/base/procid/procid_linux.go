package procid

import (
	"bytes"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

func started(pid int) string {
	const state, startTime = 0, 19 // among the fields after the name, which may itself have spaces and brackets
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) <= startTime || fields[state] == "Z" || fields[state] == "X" {
		return ""
	}
	return fields[startTime]
}

// exitDescriptor returns one that becomes readable when the process ends.
func exitDescriptor(pid int) (int, error) { return unix.PidfdOpen(pid, 0) }
