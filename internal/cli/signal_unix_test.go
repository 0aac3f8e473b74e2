//go:build unix

package cli

import "golang.org/x/sys/unix"

func sendSignal(pid int, name string) error { return unix.Kill(pid, unix.SignalNum("SIG"+name)) }
