//go:build unix

package git

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestACommandThatHangsIsGivenUpWithTheCause(t *testing.T) {
	r := newRepo(t)
	_, err := r.program.at(r.dir).withLimit(time.Millisecond).run(t.Context(), "-c", "alias.hang=!sleep 600", "hang")
	if err == nil || !strings.Contains(err.Error(), "did not finish within 1ms") {
		t.Errorf("got %v", err)
	}
}

func TestCancellingEndsWhatGitStarted(t *testing.T) {
	r := newRepo(t)
	gate := filepath.Join(r.dir, "gate")
	must(t, syscall.Mkfifo(gate, 0o600))
	r.git("remote", "add", "origin", "ssh://orchard.invalid/orchard")
	r.git("config", "core.sshCommand", "sleep 600 >gate; :")
	ctx, cancel := context.WithCancel(t.Context())
	failed := make(chan error)
	go func() { failed <- r.program.at(r.dir).fetch(ctx, "origin") }()
	held, err := os.Open(gate) // which waits for the stand-in for ssh to open its end
	must(t, err)
	defer held.Close()
	cancel()
	if _, err := io.ReadAll(held); err != nil || <-failed == nil { // and this for it to end
		t.Errorf("the fetch succeeded, or: %v", err)
	}
}

func TestAProgramThatGitLeavesRunningIsNoFailure(t *testing.T) {
	r := newRepo(t)
	gate := filepath.Join(r.dir, "gate")
	must(t, syscall.Mkfifo(gate, 0o600))
	out, err := r.program.at(r.dir).run(t.Context(), "-c", "alias.leave=!cat gate & echo done", "leave")
	must(t, os.WriteFile(gate, nil, 0o600))
	if out != "done" || err != nil {
		t.Errorf("got %q, %v", out, err)
	}
}
