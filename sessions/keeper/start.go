package keeper

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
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

// The arguments that give the perch binary its other roles.
const (
	RoleKeeper = "keeper"
	RoleHook   = "hook"
)

// Spec is all that a keeper needs. It arrives on a pipe, since Env may hold tokens.
type Spec struct {
	Address    Address  `json:"address"`
	Version    string   `json:"version"`
	Path       string   `json:"path"`
	Args       []string `json:"args"` // with the program's name first
	Env        []string `json:"env"`
	Dir        string   `json:"dir"`
	Scrollback int      `json:"scrollback"`
	// Claude is nil for any other program.
	Claude *Claude `json:"claude,omitempty"`
}

// Claude is the part of a Spec that lets a keeper follow Claude Code.
type Claude struct {
	// Settings are the user's own, to which the hooks are added.
	Settings []byte `json:"settings,omitempty"`
	// Allowed are commands that Claude may run, with any arguments, without asking.
	Allowed []string `json:"allowed,omitempty"`
	// Writable are folders that commands may write to under Claude's sandbox.
	Writable []string `json:"writable,omitempty"`
	// Launcher is a path to perch that outlasts updates.
	Launcher string `json:"launcher"`
	// SessionFiles is the folder where Claude keeps <pid>.json.
	SessionFiles string `json:"session_files"`
	// Leftover and Paste come only from an older app. First is then this launch's prompt.
	Leftover Leftover `json:"leftover,omitzero"`
	// Paste says that the prompt is too long to be among the arguments.
	Paste bool `json:"paste,omitempty"`
}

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
	input, err := json.Marshal(spec)
	if err != nil {
		return err
	}

	cmd := exec.Command(executable, RoleKeeper, spec.Address.ID)
	cmd.Stdin, cmd.Stderr, cmd.Dir = bytes.NewReader(input), crashLog, spec.Address.Home.State
	// Go keeps threads and caches for every core; a keeper is one of dozens, and mostly idle.
	cmd.Env = launch.Env(os.Environ()).Desktop().With("GOMAXPROCS=2")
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
