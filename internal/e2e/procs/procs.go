//go:build e2e

// Package procs looks at processes through /proc, independently of how Perch does.
package procs

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// tick is the unit of the times in /proc, which is fixed whatever the kernel's own.
const tick = 10 * time.Millisecond

// PID is a process. One that has ended has no arguments, environment or cost.
type PID int

// WithEnv returns the live processes that were started with a NAME=value entry.
func WithEnv(entry string) []PID {
	return where(func(p PID) bool { return slices.Contains(p.Env(), entry) })
}

// Zombies returns the process's children that have ended and that it has not waited for.
func (p PID) Zombies() []PID {
	return where(func(child PID) bool { return child.Parent() == p && !child.Alive() })
}

func where(holds func(PID) bool) []PID {
	var found []PID
	entries, _ := os.ReadDir("/proc")
	for _, e := range entries {
		if n, err := strconv.Atoi(e.Name()); err == nil && holds(PID(n)) {
			found = append(found, PID(n))
		}
	}
	return found
}

func (p PID) String() string { return fmt.Sprintf("%d %.200q", int(p), p.Args()) }

// Args returns the command line.
func (p PID) Args() []string { return p.list("cmdline") }

// Env returns the environment that the process started with.
func (p PID) Env() []string { return p.list("environ") }

// Alive reports whether the process exists and is no zombie.
func (p PID) Alive() bool {
	stat := p.stat()
	// The first thread is a zombie while the others, which hold the files and locks, are still ending.
	return len(stat) > 0 && (stat[0] != "Z" || p.statField(20) > 1)
}

// Parent returns the parent process.
func (p PID) Parent() PID { return PID(p.statField(4)) }

// CPU returns the processor time used so far, by the process itself. It is not from
// /proc, whose ticks are too coarse for a process at rest.
func (p PID) CPU() time.Duration {
	clock := ^int32(p)<<3 | 2 // as clock_getcpuclockid(3) makes it
	var used unix.Timespec
	_ = unix.ClockGettime(clock, &used)
	return time.Duration(used.Nano())
}

// Wakeups counts the times that the process's threads have gone to sleep, each of which a wake-up follows.
func (p PID) Wakeups() (count int) {
	threads, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", int(p)))
	for _, thread := range threads {
		_, rest, _ := strings.Cut(p.read("task/"+thread.Name()+"/status"), "\nvoluntary_ctxt_switches:")
		number, _, _ := strings.Cut(rest, "\n")
		n, _ := strconv.Atoi(strings.TrimSpace(number))
		count += n
	}
	return count
}

// Started returns when the process began, counted from the machine's start.
func (p PID) Started() time.Duration { return time.Duration(p.statField(22)) * tick }

// PSS returns the proportional set size, in megabytes.
func (p PID) PSS() float64 { return p.memory("Pss") }

// Private returns the part of the PSS that no file backs, and so no other process shares.
func (p PID) Private() float64 { return p.memory("Pss_Anon") }

func (p PID) memory(kind string) float64 {
	_, rest, _ := strings.Cut(p.read("smaps_rollup"), "\n"+kind+":")
	number, _, _ := strings.Cut(rest, "kB")
	kilobytes, _ := strconv.Atoi(strings.TrimSpace(number))
	return float64(kilobytes) / 1024
}

// Descriptors counts the open files, sockets and pipes.
func (p PID) Descriptors() int {
	open, _ := os.ReadDir(fmt.Sprintf("/proc/%d/fd", int(p)))
	return len(open)
}

// Signal sends sig to the process.
func (p PID) Signal(sig syscall.Signal) error {
	if p <= 0 {
		return fmt.Errorf("%d is not one process", int(p))
	}
	return syscall.Kill(int(p), sig)
}

func (p PID) read(file string) string {
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", int(p), file))
	return string(data)
}

func (p PID) list(file string) []string {
	return strings.FieldsFunc(p.read(file), func(r rune) bool { return r == 0 })
}

// stat returns the fields after the command's name, which may hold spaces.
func (p PID) stat() []string {
	stat := p.read("stat")
	return strings.Fields(stat[strings.LastIndexByte(stat, ')')+1:])
}

// statField counts as proc_pid_stat(5) does.
func (p PID) statField(number int) int {
	const first = 3
	stat := p.stat()
	if number-first >= len(stat) {
		return 0
	}
	n, _ := strconv.Atoi(stat[number-first])
	return n
}
