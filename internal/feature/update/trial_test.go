package update

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"
)

// The statuses by which a candidate tells the test its verdict.
const (
	stayed    = 10
	dismissed = 11
)

// TestMain plays the candidate when the test binary is put on trial.
func TestMain(m *testing.M) {
	if !slices.Contains(os.Args, "--"+TrialFlag) {
		os.Exit(m.Run())
	}
	switch role := os.Args[1]; {
	case role == "crashes":
		os.Exit(3)
	case role == "hangs":
		time.Sleep(time.Hour)
	case Trial{In: os.Stdin, Out: os.Stdout}.Pass(context.Background(), role):
		os.Exit(stayed)
	}
	os.Exit(dismissed)
}

func TestAHealthyCandidateHearsItsVerdict(t *testing.T) {
	for _, want := range []int{stayed, dismissed} {
		cmd := exec.Command(os.Args[0], "v1.1.0")
		c, err := Try(t.Context(), cmd, cmd.Start, "1.1.0")
		if err != nil {
			t.Fatal(err)
		}
		if want == dismissed {
			c.Reject()
		} else if err := c.Accept(); err != nil {
			t.Fatal(err)
		}
		<-c.ended
		if cmd.ProcessState.ExitCode() != want {
			t.Errorf("it ended with %v, want %d", cmd.ProcessState, want)
		}
	}
}

func TestAnUnhealthyCandidateIsEnded(t *testing.T) {
	over, cancel := context.WithCancel(t.Context())
	cancel()
	for _, c := range []struct {
		ctx         context.Context
		role, cause string
	}{
		{t.Context(), "crashes", "exit status 3"},
		{t.Context(), "1.0.5", `reported "healthy 1.0.5"`},
		{over, "hangs", "canceled"},
	} {
		cmd := exec.Command(os.Args[0], c.role)
		_, err := Try(c.ctx, cmd, cmd.Start, "1.1.0")
		if err == nil || !strings.Contains(err.Error(), c.cause) || cmd.ProcessState == nil {
			t.Errorf("one that %s: got %v, and %v", c.role, err, cmd.ProcessState)
		}
	}
}
