package keeper

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"time"

	"perch/internal/latest"
	"perch/internal/peer"
	"perch/persist"
	"perch/sessions/pty"
	"perch/sessions/status"
)

// patience is longer than the slowest thing that a working keeper does, which is to give up on a prompt.
const patience = 20 * time.Second

// open connects and makes one request. Ending ctx gives up on the reply.
func (a Address) open(ctx context.Context, req request) (*link, reply, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	conn, err := new(net.Dialer).DialContext(ctx, "unix", a.socket())
	if err != nil {
		return nil, reply{}, cmp.Or(ctx.Err(), ErrEnded)
	}
	spare := context.AfterFunc(ctx, func() { _ = conn.Close() })
	l := newLink(conn)
	var answer reply
	if err = send(l, frameRequest, req); err == nil {
		answer, err = receive[reply](l, frameReply)
	}
	switch {
	case !spare():
		err = fmt.Errorf("the session's keeper does not answer: %w", ctx.Err())
	case err != nil:
		err = ErrEnded
	case answer.Error != "":
		err = errors.New(answer.Error)
	default:
		return l, answer, nil
	}
	_ = conn.Close()
	return nil, reply{}, err
}

// call makes a request that has only a reply.
func (a Address) call(ctx context.Context, req request) (reply, error) {
	l, answer, err := a.open(ctx, req)
	if err == nil {
		_ = l.Close()
	}
	return answer, err
}

// Alive reports whether the session has a keeper, even one that is not listening yet.
func (a Address) Alive() bool { return persist.Locked(a.lock()) }

// Watcher is the app's side of a keeper's watch.
type Watcher struct {
	// Looking is whether the user is looking at the terminal.
	Looking latest.Reader[bool]
	Changed func(State)
	Advise  Adviser
}

// Watch follows a keeper. It returns ctx's error, or nil after a last State whose status has Ended.
func (a Address) Watch(ctx context.Context, w Watcher) error {
	var last State
	changed := w.Changed
	w.Changed = func(state State) { last = state; changed(state) }
	for !last.Status.Ended {
		a.watch(ctx, w)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case last.Status.Ended:
		case a.Alive(): // starting or ending
			time.Sleep(10 * time.Millisecond)
		default:
			w.Changed(a.afterLoss(last))
		}
	}
	return nil
}

func (a Address) watch(ctx context.Context, w Watcher) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	l, _, err := a.open(ctx, request{Op: opWatch})
	if err != nil {
		return
	}
	context.AfterFunc(ctx, func() { _ = l.Close() })
	go func() {
		for look := range w.Looking.Watch(ctx) {
			_ = send(l, frameLooking, look) // the reader below notices a broken link
		}
	}()
	for {
		kind, payload, err := l.read()
		var state State
		var question consultation
		switch {
		case err != nil:
			return
		case kind == frameState && json.Unmarshal(payload, &state) == nil:
			w.Changed(state)
		case kind == frameConsult && json.Unmarshal(payload, &question) == nil:
			go func() {
				inTime, cancel := context.WithTimeout(ctx, question.About.patience()*2/3)
				defer cancel()
				_ = send(l, frameConsult, consultation{Serial: question.Serial, Question: Question{Text: w.Advise(inTime, question.Question)}})
			}()
		}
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

// Close ends the session's processes, and returns when they and the keeper are gone.
// A keeper that does not answer is killed.
func (a Address) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), Grace+4*farewell)
	defer cancel()
	pid := 0
	for asked := false; a.Alive() && ctx.Err() == nil; time.Sleep(2 * time.Millisecond) {
		if !asked {
			pid = cmp.Or(pid, a.pid())
			_, err := a.call(ctx, request{Op: opClose})
			asked = err == nil
		}
	}
	if a.Alive() {
		pty.Kill(pid)
	}
	if _, recorded := a.LastState(); !recorded {
		a.Sweep()
	}
}

// pid asks the system rather than the keeper, which may be stopped.
func (a Address) pid() int {
	conn, err := net.DialTimeout("unix", a.socket(), farewell)
	if err != nil {
		return 0
	}
	defer conn.Close()
	pid, _ := peer.PID(conn) // without it, there is none to kill
	return pid
}
