//go:build e2e

package rig

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"perch/internal/e2e/await"
	"perch/internal/e2e/procs"
)

// app is one run of Perch in the foreground.
type app struct {
	pid   procs.PID
	ended chan error
}

// Command prepares any program to run in the rig's environment.
func (r *Rig) Command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = r.Home, r.Env, time.Second
	return cmd
}

// Try runs a perch command with that standard input, and returns its output.
// The error holds what it wrote to standard error.
func (r *Rig) Try(stdin string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), await.Patience)
	defer cancel()
	var stderr strings.Builder
	cmd := r.Command(ctx, cmp.Or(r.client, Binary()), args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("perch %s: %w: %s", strings.Join(args, " "), err, &stderr)
	}
	return string(out), err
}

// Perch runs a perch command that must succeed, and returns its output.
func (r *Rig) Perch(args ...string) string {
	r.t.Helper()
	out, err := r.Try("", args...)
	await.Must(r.t, err)
	return out
}

// Use has another build of perch run both the next app and the commands.
func (r *Rig) Use(program string) { r.program, r.client = program, program }

// Spawn starts the app and returns at once.
func (r *Rig) Spawn() {
	r.t.Helper()
	cmd := r.Command(context.Background(), r.program)
	if r.headless {
		cmd.Args = append(cmd.Args, "--headless")
	}
	output, err := os.Create(r.outputPath())
	await.Must(r.t, err)
	defer output.Close()
	cmd.Stdout, cmd.Stderr = output, output
	await.Must(r.t, cmd.Start())
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	r.app = &app{pid: procs.PID(cmd.Process.Pid), ended: ended}
}

// Launch starts the app and waits until it takes commands.
func (r *Rig) Launch() {
	r.t.Helper()
	r.Spawn()
	await.Value(r.t, "the app to answer", func() (string, bool) {
		if !r.app.pid.Alive() {
			r.t.Fatalf("the app ended at once: %v", <-r.app.ended)
		}
		_, err := r.Try("", "ls")
		return fmt.Sprint(err), err == nil
	})
}

// App returns the process of the app that was started last.
func (r *Rig) App() procs.PID { return r.app.pid }

// Quit runs perch quit, then AwaitExit.
func (r *Rig) Quit() {
	r.t.Helper()
	r.Perch("quit")
	r.AwaitExit()
}

// Kill ends the app as a crash would, and leaves its sessions running.
func (r *Rig) Kill() {
	r.t.Helper()
	await.Must(r.t, r.app.pid.Signal(syscall.SIGKILL))
	<-r.app.ended
}

// AwaitExit waits for the app to end cleanly, and every session's processes with it.
func (r *Rig) AwaitExit() {
	r.t.Helper()
	await.Value(r.t, "every process to end", func() ([]procs.PID, bool) {
		left := r.Processes()
		return left, len(left) == 0
	})
	if err := <-r.app.ended; err != nil {
		r.t.Fatalf("the app ended badly: %v", err)
	}
}

func (r *Rig) outputPath() string { return filepath.Join(r.Home, "perch-output.log") }
