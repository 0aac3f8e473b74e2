package keeper

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"time"

	"perch/internal/base/latest"
	"perch/internal/base/peer"
	"perch/persist"
	"perch/sessions/agent"
	"perch/sessions/pty"
	"perch/sessions/status"
)

const (
	// replyTimeout is for what a working keeper answers at once.
	replyTimeout = 5 * time.Second
	// workTimeout is longer than the slowest thing that a working keeper does, which is to give up on a prompt.
	workTimeout = 20 * time.Second
	// Attempts to reach a live keeper are spaced from the first of these up to the second.
	firstRetry, lastRetry = 10 * time.Millisecond, 5 * time.Second
)

// ErrNoAnswer says that a session has a keeper, which is stopped, stuck or out of reach.
var ErrNoAnswer = errors.New("Perch's keeper for this session does not answer; Restart replaces it") //nolint:staticcheck // a proper name

// opPing is unknown to every keeper, and its refusal shows that the keeper listens.
const opPing op = "ping"

// open connects and makes one request that has a quick reply. Ending ctx gives up on the reply.
func (a Address) open(ctx context.Context, req request) (*link, reply, error) {
	return a.openWithin(ctx, replyTimeout, req)
}

func (a Address) openWithin(ctx context.Context, timeout time.Duration, req request) (*link, reply, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	conn, err := a.dial(ctx)
	if errors.Is(err, fs.ErrPermission) {
		return nil, reply{}, fmt.Errorf("this process may not connect to the session: %w", err)
	}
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
		err = ErrNoAnswer
		if errors.Is(ctx.Err(), context.Canceled) {
			err = ctx.Err()
		}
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

// call makes a request that has only a reply. One that changes something goes only to a keeper that has just
// answered: a stopped one would carry it out when continued, long after its caller was told that it failed.
func (a Address) call(ctx context.Context, req request) (reply, error) {
	if req.Op == opAsked || req.Op == opJournal || req.Op == opSeen || req.Op == opClose {
		return a.callWithin(ctx, replyTimeout, req)
	}
	_, err := a.callWithin(ctx, replyTimeout, request{Op: opPing})
	if errors.Is(err, ErrNoAnswer) {
		return reply{}, err
	}
	answer, err := a.callWithin(ctx, workTimeout, req)
	if errors.Is(err, ErrNoAnswer) {
		err = fmt.Errorf("%w. It had the request, and may yet carry it out", err)
	}
	return answer, err
}

func (a Address) callWithin(ctx context.Context, timeout time.Duration, req request) (reply, error) {
	l, answer, err := a.openWithin(ctx, timeout, req)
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
	// Silent is called while a live keeper cannot be reached.
	Silent  func()
	Respond Responder
}

// Watch follows a keeper. It returns ctx's error, or nil after a last State whose status has Ended.
func (a Address) Watch(ctx context.Context, w Watcher) error {
	var last State
	changed, heard, retry := w.Changed, time.Now(), firstRetry
	w.Changed = func(state State) { last, retry = state, firstRetry; changed(state) }
	for !last.Status.Ended {
		if a.watch(ctx, w) {
			heard = time.Now()
		}
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case last.Status.Ended:
		case a.Alive(): // starting, ending or out of reach
			if time.Since(heard) >= replyTimeout {
				w.Silent()
			}
			within(retry, ctx.Done())
			retry = min(2*retry, lastRetry)
		default:
			w.Changed(a.afterLoss(last))
		}
	}
	return nil
}

func (a Address) watch(ctx context.Context, w Watcher) (reached bool) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	l, _, err := a.open(ctx, request{Op: opWatch})
	if err != nil {
		return false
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
		var question query
		switch {
		case err != nil:
			return true
		case kind == frameState && json.Unmarshal(payload, &state) == nil:
			w.Changed(state)
		case kind == frameQuery && json.Unmarshal(payload, &question) == nil:
			go func() {
				inTime, cancel := context.WithTimeout(ctx, question.About.Timeout()*2/3)
				defer cancel()
				_ = send(l, frameQuery, query{Serial: question.Serial, Question: agent.Question{Text: w.Respond(inTime, question.Question)}})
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
		AlertID: status.AlertKeeperLost, Title: s.Title, Conversation: s.Conversation,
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
	ctx, cancel := context.WithTimeout(context.Background(), Grace+4*drainTimeout)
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
	conn, err := net.DialTimeout("unix", a.socket(), drainTimeout)
	if err != nil {
		return a.lockHolder()
	}
	defer conn.Close()
	pid, _ := peer.PID(conn) // without it, there is none to kill
	return pid
}
