package cli

import (
	"fmt"

	"github.com/shirou/gopsutil/v4/process"
)

// sendSignal does the nearest thing that Windows has.
func sendSignal(pid int, name string) error {
	p := process.Process{Pid: int32(pid)}
	switch name {
	case "KILL", "TERM":
		return p.Kill()
	case "STOP":
		return p.Suspend()
	case "CONT":
		return p.Resume()
	}
	return fmt.Errorf("there is no SIG%s on Windows", name)
}
