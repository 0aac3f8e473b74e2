//go:build !windows

package procid

import (
	"context"
	"errors"
	"os/exec"
	"testing"
)

func TestOnlyTheVeryProcessIsEndedAndItsExitIsHeard(t *testing.T) {
	cmd := exec.CommandContext(t.Context(), "sleep", "600")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	id, alive := Of(cmd.Process.Pid)
	if !alive {
		t.Fatal("it is not alive")
	}

	earlier := ID{id.PID, "1"}
	if err := errors.Join(earlier.Terminate(), earlier.AwaitExit(t.Context())); err != nil || earlier.Alive() {
		t.Fatalf("an earlier process with its id is alive, or: %v", err)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if err := id.AwaitExit(cancelled); !errors.Is(err, context.Canceled) {
		t.Fatalf("while it runs, the wait gave %v", err)
	}

	exited := make(chan error)
	go func() { exited <- id.AwaitExit(t.Context()) }()
	if err := errors.Join(id.Terminate(), <-exited); err != nil || id.Alive() { // it has not been reaped
		t.Fatalf("it is alive, or: %v", err)
	}
}
