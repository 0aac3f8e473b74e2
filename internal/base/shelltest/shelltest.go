// Package shelltest lets tests use the same POSIX commands on every system. On Windows, sh comes with git.
package shelltest

import (
	"os"
	"os/exec"
	"runtime"
	"slices"
	"testing"
)

// PowerShell is the main function of a stand-in for pwsh. It hands its command to sh.
func PowerShell() {
	sh := exec.Command("sh")
	if i := slices.Index(os.Args, "-Command"); i >= 0 {
		sh.Args = append(sh.Args, "-c", os.Args[i+1])
	}
	sh.Stdin, sh.Stdout, sh.Stderr = os.Stdin, os.Stdout, os.Stderr
	_ = sh.Run() // one that did not start has the status -1
	os.Exit(sh.ProcessState.ExitCode())
}

// UnixOnly skips a test on Windows, which lacks something that it needs.
func UnixOnly(t *testing.T, needs string) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("it needs " + needs)
	}
}
