package update

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"
)

// A trial is between two versions of Perch, so its flag and its two lines can never change.
const (
	// TrialFlag starts an app that waits for a verdict before it takes commands or starts sessions.
	TrialFlag = "on-trial"
	healthy   = "healthy "
	stay      = "stay\n"
)

const (
	// TrialTimeout is how long a new version may take to report healthy.
	TrialTimeout = 20 * time.Second
	// settleTime catches a crash in the first frames that the windows draw.
	settleTime = 500 * time.Millisecond
)

// Trial is the new version's end: its standard input and output.
type Trial struct {
	In  io.Reader
	Out io.Writer
}

// Pass reports healthy, and returns whether the old version said to stay.
func (t Trial) Pass(ctx context.Context, version string) bool {
	fmt.Fprintln(t.Out, healthy+strings.TrimPrefix(version, "v"))
	select {
	case verdict := <-firstLine(t.In):
		return verdict == stay
	case <-ctx.Done():
		return false
	}
}

func firstLine(r io.Reader) <-chan string {
	line := make(chan string, 1)
	go func() {
		if text, err := bufio.NewReader(r).ReadString('\n'); err == nil {
			line <- text
		}
		close(line)
	}()
	return line
}

// Candidate is the old version's end: a new one that has reported healthy, and waits to hear whether it stays.
type Candidate struct {
	cmd     *exec.Cmd
	verdict io.WriteCloser
	ended   chan struct{}
}

// Try puts cmd on trial, running it with start, and waits for it to report healthy as
// that version. If it does not, it has ended by the time Try returns.
func Try(ctx context.Context, cmd *exec.Cmd, start func() error, version string) (*Candidate, error) {
	cmd.Args = append(cmd.Args, "--"+TrialFlag)
	verdict, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	reports, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := start(); err != nil {
		return nil, err
	}
	c := &Candidate{cmd: cmd, verdict: verdict, ended: make(chan struct{})}
	go func() { _ = cmd.Wait(); close(c.ended) }() // ProcessState tells how

	ctx, cancel := context.WithTimeoutCause(ctx, TrialTimeout, fmt.Errorf("it was not ready within %v", TrialTimeout))
	defer cancel()
	if err := c.awaitHealth(ctx, firstLine(reports), version); err != nil {
		c.kill()
		return nil, err
	}
	return c, nil
}

func (c *Candidate) awaitHealth(ctx context.Context, report <-chan string, version string) error {
	var settled <-chan time.Time
	for {
		select {
		case line, said := <-report:
			report = nil
			if line == healthy+version+"\n" {
				settled = time.After(settleTime)
			} else if said {
				return fmt.Errorf("it reported %.40q", strings.TrimSpace(line))
			}
		case <-settled:
			return nil
		case <-c.ended:
			return errors.New("it ended with " + c.cmd.ProcessState.String())
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func (c *Candidate) kill() {
	_ = c.cmd.Process.Kill() // it may have ended by itself
	<-c.ended
}

// Accept lets the candidate go on as the app.
func (c *Candidate) Accept() error {
	if _, err := io.WriteString(c.verdict, stay); err != nil {
		c.kill()
		return fmt.Errorf("it stopped listening: %w", err)
	}
	return nil
}

// Reject has the candidate end, and waits until it has.
func (c *Candidate) Reject() {
	_ = c.verdict.Close()
	select {
	case <-c.ended:
	case <-time.After(TrialTimeout):
		c.kill()
	}
}
