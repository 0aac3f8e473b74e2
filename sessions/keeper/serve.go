package keeper

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"time"

	"perch/sessions/status"
)

func (k *keeper) accept(ctx context.Context) {
	for {
		conn, err := k.listener.accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil { // out of descriptors, for now
			time.Sleep(100 * time.Millisecond)
			continue
		}
		k.clients.Go(func() {
			defer conn.Close()
			k.serve(ctx, newLink(conn))
		})
	}
}

// serve has nobody to tell of a failed read or write: it means that the client has gone.
func (k *keeper) serve(ctx context.Context, l *link) {
	req, err := receive[request](l, frameRequest)
	if err != nil {
		return
	}
	var answer reply
	var stream func(*link)
	if err = CheckCaller(k.spec.Address.Home, l.Conn); err == nil {
		answer, stream, err = k.do(ctx, req)
	}
	if err != nil {
		answer.Error = err.Error()
	}
	if send(l, frameReply, answer) == nil && stream != nil {
		k.clientCount.add(1)
		defer k.clientCount.add(-1)
		stream(l)
	}
}

// do carries out a request, and returns what follows the reply, if anything does.
func (k *keeper) do(ctx context.Context, req request) (answer reply, stream func(*link), err error) {
	switch req.Op {
	case opWatch:
		stream = k.serveWatcher
	case opAttach:
		stream = func(l *link) { k.serveViewer(l, req.Size) }
	case opScreen:
		stream = func(l *link) { _, _ = l.Write(appendData(nil, []byte(k.screen.text(req.Scrollback)))) }
	case opType:
		err = k.input.typed(req.Input)
	case opSeen:
		k.tracker.seen()
	case opJournal:
		answer.Journal = k.tracker.entries()
	case opAsked:
		answer.Asked, err = k.follower.Request(req.ID)
	case opAnswer:
		err = k.follower.Answer(req.ID, req.Answer)
	case opSend, opSendText, opShell:
		k.tracker.update(status.Machine.Sent)
		answer.Delivery, err = k.outbox.send(ctx, string(req.Input), req.Op == opShell)
	case opEmpty:
		err = k.follower.EraseReturnedPrompt(ctx)
	case opAnyway:
		err = k.outbox.sendAnyway(req.ID)
	case opCancel:
		err = k.outbox.cancel(req.ID)
	case opClose:
		k.stop()
		<-k.ended
	default:
		err = fmt.Errorf("this session was started by Perch %s, which cannot %s; restart the session", k.spec.Version, req.Op)
	}
	return answer, stream, err
}

func (k *keeper) serveWatcher(l *link) {
	k.queries.watchers.Add(1)
	defer k.queries.watchers.Add(-1)
	gone := make(chan struct{})
	go func() {
		defer close(gone)
		k.readWatcher(l)
	}()
	for {
		state, changed := k.tracker.state.Next()
		if send(l, frameState, state) != nil || state.Status.Ended {
			return
		}
		select {
		case <-changed:
		case question := <-k.queries.questions:
			_ = send(l, frameQuery, question) // the state that follows fails too
		case <-gone:
			return
		}
	}
}

func (k *keeper) readWatcher(l *link) {
	counted := 0
	defer func() { k.tracker.look(-counted) }()
	for {
		kind, payload, err := l.read()
		var looking bool
		var answer query
		switch {
		case err != nil:
			return
		case kind == frameQuery && json.Unmarshal(payload, &answer) == nil:
			k.queries.answered(answer)
		case kind == frameLooking && json.Unmarshal(payload, &looking) == nil:
			before := counted
			counted = 0
			if looking {
				counted = 1
			}
			k.tracker.look(counted - before)
		}
	}
}

// A write this large is no echo of a key, so the one after it can wait a moment.
const floodSize, floodPause = 2 << 10, time.Millisecond

// freshEvery spaces out the fresh starts of a viewer that keeps falling behind, as the program waits while each is made.
const freshEvery = 100 * time.Millisecond

// awaitLull returns when output pauses, or at the deadline.
func awaitLull(output <-chan struct{}, deadline time.Time) {
	for time.Now().Before(deadline) {
		time.Sleep(4 * floodPause)
		select {
		case <-output:
		default:
			return
		}
	}
}

func (k *keeper) serveViewer(l *link, size Size) {
	f := k.screen.attach()
	defer k.screen.detach(f)
	k.screen.own(f, size)
	// A window says when it is looked at. Of somebody's own terminal, which comes with a size, only its use tells.
	used := func() {}
	if size != (Size{}) {
		used = k.tracker.seen
	}
	used()
	gone := make(chan struct{})
	go func() {
		defer close(gone)
		k.readViewer(l, f, used)
	}()
	var frames []byte
	var refreshed time.Time
	for last := false; ; {
		if k.screen.isStale(f) {
			awaitLull(f.wake, refreshed.Add(freshEvery))
			refreshed = time.Now()
		}
		frames = k.screen.take(f, frames)
		if _, err := l.Write(frames); err != nil || last {
			return
		}
		if len(frames) > floodSize { // let the next write grow, since each one wakes two processes
			time.Sleep(floodPause)
		}
		select {
		case <-f.wake:
		case <-k.ended:
			last = true
		case <-gone:
			return
		}
	}
}

func (k *keeper) readViewer(l *link, f *feed, used func()) {
	for {
		kind, payload, err := l.read()
		if err != nil {
			return
		}
		switch kind {
		case frameData:
			k.screen.own(f, Size{})
			used()
			_ = k.input.typed(payload) // the stream is about to end, which tells the viewer
		case frameSize:
			var size Size
			if json.Unmarshal(payload, &size) == nil {
				k.screen.own(f, size)
			}
		case frameClear:
			k.screen.clearScrollback()
		}
	}
}
