package keeper

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"time"

	"perch/internal/latest"
	"perch/internal/vt"
	"perch/persist"
	"perch/sessions/pty"
	"perch/sessions/status"
)

// open connects and makes one request. Ending ctx closes the link, until release is called.
func (a Address) open(ctx context.Context, req request) (l *link, release func() bool, err error) {
	var dialer net.Dialer
	conn, err := dialer.DialContext(ctx, "unix", a.socket())
	if err != nil {
		return nil, nil, errors.Join(ctx.Err(), ErrEnded)
	}
	release = context.AfterFunc(ctx, func() { _ = conn.Close() })
	l = newLink(conn)
	var answer reply
	if err = send(l, frameRequest, req); err == nil {
		answer, err = receive[reply](l, frameReply)
	}
	switch {
	case ctx.Err() != nil:
		err = fmt.Errorf("the session's keeper does not answer: %w", ctx.Err())
	case err != nil:
		err = ErrEnded
	case answer.Error != "":
		err = errors.New(answer.Error)
	default:
		return l, release, nil
	}
	release()
	_ = conn.Close()
	return nil, nil, err
}

// call makes one request and returns the data that follows its reply.
func (a Address) call(ctx context.Context, req request) (string, error) {
	l, release, err := a.open(ctx, req)
	if err != nil {
		return "", err
	}
	defer release()
	defer l.Close()
	var text strings.Builder
	for {
		kind, payload, err := l.read()
		if errors.Is(err, io.EOF) {
			return text.String(), nil
		}
		if err != nil {
			return "", err
		}
		if kind == frameData {
			text.Write(payload)
		}
	}
}

// Alive reports whether the session has a keeper, even one that is not listening yet.
func (a Address) Alive() bool { return persist.Locked(a.lock()) }

// Watch calls changed with each new State, and tells the keeper whether the user is
// looking. It returns ctx's error, or nil after a last State whose status has Ended.
func (a Address) Watch(ctx context.Context, looking latest.Reader[bool], changed func(State)) error {
	var last State
	for !last.Status.Ended {
		a.watch(ctx, looking, func(state State) { last = state; changed(state) })
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case last.Status.Ended:
		case a.Alive(): // starting or ending
			time.Sleep(10 * time.Millisecond)
		default:
			last = a.afterLoss(last)
			changed(last)
		}
	}
	return nil
}

func (a Address) watch(ctx context.Context, looking latest.Reader[bool], changed func(State)) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	l, _, err := a.open(ctx, request{Op: opWatch})
	if err != nil {
		return
	}
	go func() {
		for look := range looking.Watch(ctx) {
			_ = send(l, frameLooking, look) // the reader below notices a broken link
		}
	}()
	for {
		state, err := receive[State](l, frameState)
		if err != nil {
			return
		}
		changed(state)
	}
}

// afterLoss finds out how a keeper that is gone ended, and clears up after one that died.
func (a Address) afterLoss(last State) State {
	if state, ok := a.LastState(); ok {
		return state
	}
	a.Sweep()
	s := last.Status
	return State{Version: last.Version, Status: status.Snapshot{
		State: status.Error, Since: time.Now(), Tail: a.crashCause(), Ended: true,
		Call: status.CallOfLoss, Title: s.Title, Conversation: s.Conversation,
	}}
}

// Sweep ends what a killed keeper has left running.
func (a Address) Sweep() {
	pty.EndMarked(a.Marker(), Grace)
	_ = a.removeRunFiles() // the next keeper tries again, and reports a failure
}

// LastState returns the state in the exit record, if there is one.
func (a Address) LastState() (State, bool) {
	record, err := a.readExit()
	return record.State, err == nil
}

// Screen returns the screen as text. For a session that has ended it is the last one.
func (a Address) Screen(ctx context.Context, scrollback bool) (string, error) {
	text, err := a.call(ctx, request{Op: opScreen, Scrollback: scrollback})
	if !errors.Is(err, ErrEnded) {
		return text, err
	}
	record := a.lastScreen()
	terminal := vt.New(vt.Options{Cols: record.Size.Cols, Rows: record.Size.Rows, Scrollback: vt.MaxScrollback})
	_, _ = terminal.Write(record.Screen)
	return terminal.Text(scrollback), nil
}

// lastScreen is blank for a session that never started, or whose keeper died.
func (a Address) lastScreen() exitRecord {
	record, err := a.readExit()
	if err != nil {
		return exitRecord{Size: DefaultSize()}
	}
	return record
}

// Type writes input to the terminal as it is.
func (a Address) Type(ctx context.Context, input []byte) error {
	if len(input) > MaxInput {
		return fmt.Errorf("the input is over the limit of %d MB", MaxInput>>20)
	}
	_, err := a.call(ctx, request{Op: opType, Input: input})
	return err
}

// Seen tells the keeper that the user has looked at the session.
func (a Address) Seen(ctx context.Context) error {
	_, err := a.call(ctx, request{Op: opSeen})
	return err
}

// Close ends the session's processes, and returns when they and the keeper, whose
// process id is pid, are gone. A keeper that does not answer is killed.
func (a Address) Close(pid int) {
	ctx, cancel := context.WithTimeout(context.Background(), Grace+4*farewell)
	defer cancel()
	for asked := false; a.Alive(); time.Sleep(2 * time.Millisecond) {
		if ctx.Err() != nil {
			pty.Kill(pid)
			break
		}
		if !asked {
			_, err := a.call(ctx, request{Op: opClose})
			asked = err == nil
		}
	}
	if _, recorded := a.LastState(); !recorded {
		a.Sweep()
	}
}
