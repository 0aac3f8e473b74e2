//go:build e2e

package rig

import (
	"os"
	"path/filepath"

	"perch/internal/e2e/await"
)

// Gate is a shell command that runs until the test opens it, which lets a test
// look at a session while a tool runs, however slow the machine is.
type Gate struct {
	// Command works in the session's folder. Claude Code asks before running it.
	Command string

	t    await.T
	path string
}

// Gate writes a gate's script into the session's folder.
func (s Session) Gate(name string) Gate {
	s.r.t.Helper()
	dir, err := filepath.Rel(s.r.Home, s.Dir)
	await.Must(s.r.t, err)
	const script = `#!/bin/sh
touch "$0.reached"
until [ -e "$0.open" ]; do sleep 0.1; done
`
	return Gate{Command: "./" + name, t: s.r.t, path: s.r.WriteFile(filepath.Join(dir, name), script)}
}

// Reached reports whether the command has been started.
func (g Gate) Reached() bool {
	_, err := os.Stat(g.path + ".reached")
	return err == nil
}

// AwaitReached waits for the command to start.
func (g Gate) AwaitReached() {
	g.t.Helper()
	await.Until(g.t, g.Command+" to start", g.Reached)
}

// Open lets the command end.
func (g Gate) Open() {
	g.t.Helper()
	await.Must(g.t, os.WriteFile(g.path+".open", nil, 0o600))
}
