//go:build !windows

package console

import "os/exec"

func hide(*exec.Cmd) {}

// IsOwn reports false: only Windows opens a console for a program that is not started from a shell.
func IsOwn() bool { return false }
