package keeper

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"perch/internal/base/plain"
	"perch/sessions/launch"
	"perch/sessions/pty"
)

// RoleKeeper is the argument that makes the perch binary a keeper.
const RoleKeeper = "keeper"

// ready is the line a keeper prints once it listens. Any other line is why it does not.
const ready = "ready\n"

// ErrAlive says that the session already has a keeper.
var ErrAlive = errors.New("the session is already running")

// Start runs executable as the keeper of spec, and returns once its program runs.
func Start(executable string, spec Spec) error {
	if err := os.MkdirAll(spec.Address.stateDir(), 0o700); err != nil {
		return err
	}
	crashLog, err := os.OpenFile(spec.Address.crashLog(), os.O_CREATE|os.O_WRONLY|os.O_TRUNC|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer crashLog.Close()
	input, err := spec.encode()
	if err != nil {
		return err
	}

	cmd := exec.Command(executable, RoleKeeper, spec.Address.ID)
	cmd.Stdin, cmd.Stderr, cmd.Dir = bytes.NewReader(input), crashLog, spec.Address.Home.State
	// Go keeps threads and caches for every core; a keeper is one of dozens, and mostly idle. See useSecondCore.
	cmd.Env = launch.Env(os.Environ()).Desktop().With("GOMAXPROCS=1")
	pty.Detach(cmd)
	output, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("start the session's keeper: %w", err)
	}
	// A folder on a dead mount would hold it for ever.
	tooLate := time.AfterFunc(workTimeout, func() { _ = cmd.Process.Kill(); _ = output.Close() })
	line, _ := bufio.NewReader(output).ReadString('\n') // a keeper that died has said nothing
	inTime := tooLate.Stop()
	_ = output.Close()
	go func() { _ = cmd.Wait() }() // its exit record tells how it went

	switch cause := strings.TrimSpace(line); {
	case !inTime:
		return fmt.Errorf("it did not start within %v", workTimeout)
	case line == ready:
		return nil
	case cause == ErrAlive.Error():
		return ErrAlive
	default:
		return errors.New(cmp.Or(cause, spec.Address.crashCause()))
	}
}

// crashCause says why a keeper left no exit record.
func (a Address) crashCause() string {
	log, _ := os.ReadFile(a.crashLog()) // one that was killed has written nothing
	for line := range strings.Lines(string(log)) {
		if strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ") || strings.HasPrefix(line, "SIG") {
			return "Perch's keeper for this session crashed: " + plain.Line(line, 200)
		}
	}
	return "Perch's keeper for this session was killed"
}
