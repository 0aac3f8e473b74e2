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

func TestCancellingEndsWhatGitStartedEvenIfItIgnoresTheSignal(t *testing.T) {
	r := newRepo(t)
	gate := filepath.Join(r.dir, "gate")
	must(t, syscall.Mkfifo(gate, 0o600))
	r.git("remote", "add", "origin", "ssh://orchard.invalid/orchard")
	r.git("config", "core.sshCommand", "trap '' TERM; { sleep 30; echo outlived; } >gate; :")
	ctx, cancel := context.WithCancel(t.Context())
	failed := make(chan error)
	go func() { failed <- r.program.at(r.dir).fetch(ctx, "origin") }()
	held, err := os.Open(gate) // which waits for the stand-in for ssh to open its end
	must(t, err)
	defer held.Close()
	cancel()
	said, err := io.ReadAll(held) // and this for it to end
	must(t, err)
	if err := <-failed; err == nil || len(said) > 0 {
		t.Errorf("the fetch gave %v, and its ssh said %q", err, said)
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
