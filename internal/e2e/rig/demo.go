//go:build e2e

package rig

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"syscall"

	"perch/internal/e2e/await"
	"perch/internal/e2e/procs"
)

// Demo runs perch demo until its sessions have been started. In the Rig that it
// returns, Home is the demo's scratch home and commands go to the demo's app.
func (r *Rig) Demo() *Rig {
	r.t.Helper()
	output, err := os.Create(r.WriteFile("demo-output.log", ""))
	await.Must(r.t, err)
	defer output.Close()
	cmd := r.Command(context.Background(), Binary(), "demo")
	cmd.Stdout, cmd.Stderr = output, output
	await.Must(r.t, cmd.Start())
	demo := *r
	demo.app = &app{pid: procs.PID(cmd.Process.Pid), ended: make(chan error, 1)}
	go func() {
		demo.app.ended <- cmd.Wait()
		close(demo.app.ended)
	}()
	r.t.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM) // fails if it has been quit
		<-demo.app.ended
	})
	named := regexp.MustCompile(`PERCH_HOME=(\S+) `)
	home := named.FindStringSubmatch(await.Value(r.t, "the demo to name its home", func() (string, bool) {
		said, _ := os.ReadFile(output.Name())
		return string(said), named.Match(said)
	}))[1]
	demo.Home, demo.Env = filepath.Dir(home), append(slices.Clip(r.Env), "PERCH_HOME="+home)
	return &demo
}
