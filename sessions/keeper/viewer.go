package keeper

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"sync"
	"time"
)

// Viewer is a live view of a session's terminal. One goroutine calls Read; the
// methods that send are safe from any, and never block.
type Viewer struct {
	link *link // with no connection if the session had already ended

	wake       chan struct{}
	closed     chan struct{}
	closing    sync.Once
	delivering sync.WaitGroup

	mu     sync.Mutex // guards outbox
	outbox []byte
}

// Attach opens a Viewer, first giving the session a size unless that is zero.
// For a session that has ended it yields the last screen.
func (a Address) Attach(ctx context.Context, size Size) (*Viewer, error) {
	v := &Viewer{wake: make(chan struct{}, 1), closed: make(chan struct{})}
	l, _, err := a.open(ctx, request{Op: opAttach, Size: size})
	if errors.Is(err, ErrEnded) {
		record := a.lastExit()
		v.link = &link{in: bufio.NewReader(bytes.NewReader(appendFresh(nil, record.Size, record.Screen)))}
		return v, nil
	}
	if err != nil {
		return nil, err
	}
	v.link = l
	v.delivering.Go(v.deliver)
	return v, nil
}

// Read waits for the next Output. It returns io.EOF once the session has ended or the Viewer is closed.
func (v *Viewer) Read() (Output, error) {
	for {
		kind, payload, err := v.link.read()
		if err != nil {
			return Output{}, io.EOF
		}
		switch kind {
		case frameData:
			return Output{Data: payload}, nil
		case frameFresh, frameSize:
			var start freshStart
			err := json.Unmarshal(payload, &start)
			return Output{Fresh: kind == frameFresh, Size: start.Size, Length: start.Length}, err
		}
	}
}

// Input sends keys, and makes this viewer's size the session's.
func (v *Viewer) Input(data []byte) {
	v.queue(func(outbox []byte) []byte {
		if len(data) > maxFrame {
			return appendData(outbox, data)
		}
		return appendFrame(outbox, frameData, data) // whole, so that nothing lands inside a paste
	})
}

// Resize asks for a size. The stream says when it takes effect.
func (v *Viewer) Resize(size Size) {
	v.queue(func(outbox []byte) []byte { return appendJSON(outbox, frameSize, size) })
}

// ClearScrollback empties the session's scrollback, for every viewer.
func (v *Viewer) ClearScrollback() {
	v.queue(func(outbox []byte) []byte { return appendFrame(outbox, frameClear, nil) })
}

// Close detaches, after sending what is queued. The session goes on.
func (v *Viewer) Close() error {
	v.closing.Do(func() {
		close(v.closed)
		if v.link.Conn != nil {
			_ = v.link.SetReadDeadline(time.Now())
			_ = v.link.SetWriteDeadline(time.Now().Add(drainTimeout))
		}
	})
	return nil
}

// Wait returns once a closed Viewer has sent what was queued.
func (v *Viewer) Wait() { v.delivering.Wait() }

func (v *Viewer) queue(add func(outbox []byte) []byte) {
	if v.link.Conn == nil {
		return
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	v.outbox = add(v.outbox)
	notify(v.wake)
}

func (v *Viewer) deliver() {
	defer v.link.Close()
	for last := false; !last; {
		select {
		case <-v.wake:
		case <-v.closed:
			last = true
		}
		v.mu.Lock()
		frames := v.outbox
		v.outbox = nil
		v.mu.Unlock()
		_, _ = v.link.Write(frames) // Read reports a broken link
	}
}
