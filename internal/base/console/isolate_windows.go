package console

import "os/exec"

// Isolate has nothing to do, as the command's console is hidden already.
func Isolate(*exec.Cmd) {}
