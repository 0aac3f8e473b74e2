package app

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"perch/persist"
)

// Replaceable reports whether this binary may take the place of the home's app, which has a process id.
// That must have been started from the same path, and not as a service: systemd would end its sessions with it.
func Replaceable(home persist.Home, pid int) bool {
	executable, err := findExecutable()
	environment, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", pid)) // only Linux has either
	return err == nil && persist.Resolve(filepath.Join(home.State, "bin", "perch")) == executable &&
		!strings.Contains(string(environment), fmt.Sprintf("SYSTEMD_EXEC_PID=%d\x00", pid))
}
