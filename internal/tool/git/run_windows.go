package git

import "os/exec"

// isolate has nothing to do, as git's console is hidden already.
func isolate(*exec.Cmd) {}
