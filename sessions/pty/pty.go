// Package pty runs a program on a pseudo-terminal, and ends it with all that it started.
package pty

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

// Command is what Start runs.
type Command struct {
	Path       string
	Args       []string // with the program's name first
	Env        []string
	Dir        string
	Cols, Rows int
	// Shell says that it is an interactive shell, even if its name does not.
	Shell bool
}

// Exit is how a program ended.
type Exit struct {
	Code int
	// Signal names the signal that killed it, if one did.
	Signal string
	// Asked says that it was told to end, by a hang-up or a termination signal.
	Asked bool
}

const sweepEvery = 25 * time.Millisecond

// Descends reports whether pid is ancestor or below it.
func Descends(pid, ancestor int) bool { return slices.Contains(Ancestry(pid), ancestor) }

// Ancestry returns pid, its parent, and so on up.
func Ancestry(pid int) []int {
	var chain []int
	for pid > 1 && !slices.Contains(chain, pid) {
		chain = append(chain, pid)
		pid = parent(pid)
	}
	return chain
}

// Exists reports whether there is a process with that id.
func Exists(pid int) bool {
	exists, err := process.PidExists(int32(pid))
	return exists && err == nil
}

// Kill ends one process without asking. It does nothing for the zero pid.
func Kill(pid int) {
	if p, err := os.FindProcess(pid); err == nil && pid > 0 {
		_ = p.Kill() // it may have gone by itself
		_ = p.Release()
	}
}

// EndMarked ends the processes whose environment has marker ("NAME=value"). It is
// for when their keeper is gone, and misses those that have cleared their environment.
func EndMarked(marker string, grace time.Duration) {
	endAll(func() []int { return marked(marker) }, time.Now().Add(grace), nil)
}

func marked(marker string) []int {
	pids, _ := process.Pids() // with no process table there is nothing to find
	var found []int
	for _, pid := range pids {
		env, _ := (&process.Process{Pid: pid}).Environ() // other users' are unreadable, and not ours to end
		if slices.Contains(env, marker) && int(pid) != os.Getpid() {
			found = append(found, int(pid))
		}
	}
	return found
}

// endAll asks each process that list returns to end, once, and kills what is left
// at the deadline. Those in asked have been asked already.
func endAll(list func() []int, deadline time.Time, asked []int) {
	const killRounds = 40 // a process of another user, or stuck in the kernel, never goes
	for round, pause := 0, sweepEvery/5; round < killRounds; pause = min(2*pause, 4*sweepEvery) {
		pids := list()
		if len(pids) == 0 {
			return
		}
		late := time.Now().After(deadline)
		for _, pid := range pids {
			if late {
				Kill(pid)
			} else if !slices.Contains(asked, pid) {
				terminate(pid)
				asked = append(asked, pid)
			}
		}
		if late {
			round, pause = round+1, sweepEvery
		}
		time.Sleep(pause)
	}
}

// Folder returns the one that a process works in, or nothing if that cannot be told.
func Folder(pid int) string {
	dir, _ := (&process.Process{Pid: int32(pid)}).Cwd()
	return dir
}

// CommandLine returns a process's program, without its folder, and its arguments. It is empty if they cannot be told.
func CommandLine(pid int) string {
	args, _ := (&process.Process{Pid: int32(pid)}).CmdlineSlice()
	if len(args) > 0 && filepath.IsAbs(args[0]) {
		args[0] = filepath.Base(args[0])
	}
	return strings.Join(args, " ")
}
