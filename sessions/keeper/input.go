package keeper

import (
	"bytes"
	"slices"
	"time"

	"perch/sessions/agent"
	"perch/sessions/pty"
)

// input writes to the program, in order and in whole pieces. It has a goroutine
// to itself because a program that does not read would block the writer.
type input struct {
	process  *pty.Process
	tracker  *tracker
	suspends bool // the program does, on Ctrl-Z
	queue    chan []byte
}

func newInput(process *pty.Process, tracker *tracker, suspends bool) *input {
	return &input{process: process, tracker: tracker, suspends: suspends, queue: make(chan []byte, 256)}
}

func (in *input) pump() {
	for data := range in.queue {
		_, _ = in.process.Write(data) // it fails only once the program has gone
	}
}

// reply queues the emulator's answer to a query. It is dropped rather than let a
// program that asks without listening stall its own output.
func (in *input) reply(data []byte) {
	select {
	case in.queue <- slices.Clone(data):
	default:
	}
}

// ErrEnded says that the session's program no longer runs.
var ErrEnded = agent.ErrEnded

// write takes over data and queues it, waiting while the program is far behind.
func (in *input) write(data []byte) error {
	select {
	case in.queue <- data:
		return nil
	case <-in.process.Done():
		return ErrEnded
	}
}

// typed writes the user's own input.
func (in *input) typed(data []byte) error {
	in.tracker.typed(data)
	if err := in.write(slices.Clone(data)); err != nil {
		return err
	}
	const ctrlZ = 0x1a
	if in.suspends && bytes.IndexByte(data, ctrlZ) >= 0 {
		go in.undoSuspend()
	}
	return nil
}

// undoSuspend stands in for the shell's fg. On Ctrl-Z the agent gives up the terminal
// and waits for a SIGCONT that nobody else would send.
func (in *input) undoSuspend() {
	const every, limit = 50 * time.Millisecond, 10 * time.Second
	suspended := false
	for end := time.Now().Add(limit); time.Now().Before(end); time.Sleep(every) {
		if in.process.ResumeIfSuspended() {
			suspended = true
		} else if suspended {
			return
		}
	}
}
