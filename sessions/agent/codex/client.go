package codex

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/coder/websocket"

	"perch/sessions/agent/jsonl"
	"perch/sessions/agent/threads"
)

const (
	maxMessage  = 64 << 20
	replyWithin = 15 * time.Second
)

// message is JSON-RPC: a call has an ID and a Method, a notification only a Method, and a reply only an ID.
type message struct {
	ID     json.RawMessage `json:"id,omitempty"`
	Method string          `json:"method,omitempty"`
	Params json.RawMessage `json:"params,omitempty"`
	Result json.RawMessage `json:"result,omitempty"`
	Error  *failure        `json:"error,omitempty"`
}

type failure struct {
	Message string `json:"message"`
}

// caller is the server, as a translator needs it.
type caller interface {
	call(ctx context.Context, method string, params, result any) error
	reply(id json.RawMessage, result any) error
}

// client is a connection to an app server.
type client struct {
	conn  *websocket.Conn
	calls threads.Calls[message]

	// The inbox has no limit, since its reader makes calls, whose replies come in behind what it has yet to read.
	mu     sync.Mutex // guards inbox
	inbox  []message
	filled chan struct{} // closed when the connection has ended
}

func dial(ctx context.Context, s *server) (*client, error) {
	direct := &http.Client{Transport: &http.Transport{}} // with no proxy
	options := &websocket.DialOptions{HTTPClient: direct, HTTPHeader: http.Header{"Authorization": {s.authorization}}}
	conn, _, err := websocket.Dial(ctx, "ws://"+s.address.String(), options) //nolint:bodyclose // the library does
	if err != nil {
		return nil, err
	}
	conn.SetReadLimit(maxMessage)
	c := &client{conn: conn, filled: make(chan struct{}, 1)}
	go c.read()
	return c, nil
}

func (c *client) read() {
	defer close(c.filled)
	defer c.calls.End()
	for {
		_, data, err := c.conn.Read(context.Background())
		if err != nil {
			return
		}
		var m message
		var serial int
		switch {
		case json.Unmarshal(data, &m) != nil:
		case m.Method != "":
			c.post(m)
		case json.Unmarshal(m.ID, &serial) == nil:
			c.calls.Finish(serial, m)
		}
	}
}

func (c *client) post(m message) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.inbox = append(c.inbox, m)
	select {
	case c.filled <- struct{}{}:
	default:
	}
}

// receive passes on the server's calls and notifications, until the connection ends.
func (c *client) receive(handle func(message)) {
	for range c.filled {
		c.mu.Lock()
		inbox := c.inbox
		c.inbox = nil
		c.mu.Unlock()
		for _, m := range inbox {
			handle(m)
		}
	}
}

func (c *client) close() { _ = c.conn.CloseNow() }

// write has a context of its own, as one that ends would close the connection.
func (c *client) write(m message) error {
	data, err := json.Marshal(m)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), replyWithin)
	defer cancel()
	return c.conn.Write(ctx, websocket.MessageText, data)
}

func (c *client) call(ctx context.Context, method string, params, result any) error {
	ctx, cancel := context.WithTimeout(ctx, replyWithin)
	defer cancel()
	encoded, err := json.Marshal(params)
	if err != nil {
		return err
	}
	reply, err := c.calls.Make(ctx, func(serial int) error {
		return c.write(message{ID: json.RawMessage(strconv.Itoa(serial)), Method: method, Params: encoded})
	})
	switch {
	case err != nil:
		return err
	case reply.Error != nil:
		return errors.New(reply.Error.Message)
	case result == nil:
		return nil
	}
	return jsonl.Decode(reply.Result, result)
}

func (c *client) reply(id json.RawMessage, result any) error {
	encoded, err := json.Marshal(result)
	if err != nil {
		return err
	}
	return c.write(message{ID: id, Result: encoded})
}

// initialize opens the conversation with the server. It declines the streams of text, of which Perch needs only the whole.
func (c *client) initialize(ctx context.Context, version string) error {
	var p initializeParams
	p.ClientInfo.Name, p.ClientInfo.Version, p.Capabilities.Experimental = "perch", version, true
	p.Capabilities.OptOut = []string{
		"item/agentMessage/delta", "item/plan/delta", "item/reasoning/textDelta", "item/reasoning/summaryTextDelta",
		"item/commandExecution/outputDelta", "item/fileChange/outputDelta", "turn/diff/updated",
	}
	if err := c.call(ctx, "initialize", p, nil); err != nil {
		return err
	}
	return c.write(message{Method: "initialized"})
}
