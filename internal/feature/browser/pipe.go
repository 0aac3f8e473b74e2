package browser

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"
)

// requestTimeout is how long the browser may take over one thing before it counts as frozen.
const requestTimeout = 20 * time.Second

var (
	errFrozen = errors.New("the browser is not responding")
	errEnded  = errors.New("the browser has ended")
)

// protocolError is the browser's own answer that it cannot do something.
type protocolError struct {
	Message string `json:"message"`
}

func (r *protocolError) Error() string { return "the browser refused: " + r.Message }

// ignoreProtocolError drops a refusal. Those come when the user closes a tab or window in the middle of a call about it.
func ignoreProtocolError(err error) error {
	if _, refused := errors.AsType[*protocolError](err); refused {
		return nil
	}
	return err
}

// message is a call, its reply, or an event.
type message struct {
	ID         int             `json:"id,omitempty"`
	Attachment attachmentID    `json:"sessionId,omitempty"`
	Method     string          `json:"method,omitempty"`
	Params     json.RawMessage `json:"params,omitempty"`
	Result     json.RawMessage `json:"result,omitempty"`
	Error      *protocolError  `json:"error,omitempty"`
}

// pipe carries Chromium's debugging protocol: JSON messages, each ended by a zero byte.
type pipe struct {
	outgoing chan message
	// ended is closed once nothing more can be read.
	ended chan struct{}

	mu      sync.Mutex // guards the fields below
	lastID  int
	waiting map[int]chan message
}

// openPipe serves stream until that is closed at either end. Events go to hear, which must not block.
func openPipe(stream io.ReadWriter, onEvent func(message)) *pipe {
	p := &pipe{outgoing: make(chan message), ended: make(chan struct{}), waiting: map[int]chan message{}}
	go p.read(bufio.NewReader(stream), onEvent)
	go p.write(stream)
	return p
}

func (p *pipe) read(from *bufio.Reader, onEvent func(message)) {
	defer close(p.ended)
	for {
		data, err := from.ReadBytes(0)
		if err != nil {
			return
		}
		var m message
		if json.Unmarshal(data[:len(data)-1], &m) != nil {
			continue
		}
		if m.ID == 0 {
			onEvent(m)
		} else if waiter := p.takeWaiter(m.ID); waiter != nil {
			waiter <- m
		}
	}
}

// write has a goroutine of its own because a frozen browser stops reading.
func (p *pipe) write(to io.Writer) {
	for {
		select {
		case m := <-p.outgoing:
			data, _ := json.Marshal(m)       // its parts are JSON already
			_, _ = to.Write(append(data, 0)) // read finds a broken pipe too
		case <-p.ended:
			return
		}
	}
}

func (p *pipe) expect() (id int, reply <-chan message) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.lastID++
	p.waiting[p.lastID] = make(chan message, 1)
	return p.lastID, p.waiting[p.lastID]
}

func (p *pipe) takeWaiter(id int) chan<- message {
	p.mu.Lock()
	defer p.mu.Unlock()
	defer delete(p.waiting, id)
	return p.waiting[id]
}

func (p *pipe) exchange(ctx context.Context, call message) (json.RawMessage, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, requestTimeout, errFrozen)
	defer cancel()
	id, reply := p.expect()
	defer p.takeWaiter(id)
	call.ID = id
	for outgoing := p.outgoing; ; {
		select {
		case outgoing <- call:
			outgoing = nil
		case m := <-reply:
			if m.Error != nil {
				return nil, fmt.Errorf("%s: %w", call.Method, m.Error)
			}
			return m.Result, nil
		case <-p.ended:
			return nil, errEnded
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

// method names a call, and ties the type of its parameters to that of its result.
type method[Params, Result any] string

func (m method[Params, Result]) call(ctx context.Context, p *pipe, params Params) (Result, error) {
	return m.callIn(ctx, p, "", params)
}

// callIn makes the call to a page rather than to the browser.
func (m method[Params, Result]) callIn(ctx context.Context, p *pipe, page attachmentID, params Params) (result Result, err error) {
	data, err := json.Marshal(params)
	if err == nil {
		data, err = p.exchange(ctx, message{Attachment: page, Method: string(m), Params: data})
	}
	if err != nil {
		return result, err
	}
	return result, json.Unmarshal(data, &result)
}
