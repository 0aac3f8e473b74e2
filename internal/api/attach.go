package api

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"math"
	"net"
	"net/http"
	"time"

	"perch/sessions"
	"perch/sessions/keeper"
)

// Attachment is a call whose connection then carries a terminal, in the keeper's own protocol.
type Attachment struct{ declaration }

type attachFunc = func(context.Context, sessions.ID) (*keeper.Viewer, error)

func attachment[S any](name string, who Callers, method func(S, context.Context, sessions.ID) (*keeper.Viewer, error)) Attachment {
	a := Attachment{declaration{name, who}}
	declare[S, sessions.ID, none](a.declaration, func(s S) attachFunc {
		return func(ctx context.Context, id sessions.ID) (*keeper.Viewer, error) { return method(s, ctx, id) }
	}, a.relay)
	return a
}

func (a Attachment) relay(client *Client, w http.ResponseWriter, r *http.Request, id sessions.ID) {
	viewer, err := a.Call(r.Context(), client, id)
	if err != nil {
		reply(w, none{}, err)
		return
	}
	defer viewer.Close()
	w.WriteHeader(http.StatusSwitchingProtocols)
	conn, _, err := http.NewResponseController(w).Hijack() // the caller sends nothing before it has this reply
	if err != nil {
		return
	}
	defer conn.Close()
	viewer.Relay(conn)
}

// Call opens a view of a session's terminal.
func (a Attachment) Call(ctx context.Context, client *Client, id sessions.ID) (*keeper.Viewer, error) {
	client, err := client.route(ctx, a.name, &id)
	if err != nil {
		return nil, err
	}
	if handler, ok := client.handlers[a.name].(attachFunc); ok {
		return handler(ctx, id)
	}
	request, conn, err := client.connect(ctx, a.name, id)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, attachTimeout)
	defer cancel()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	limited := &io.LimitedReader{R: conn, N: maxHeader}
	in := bufio.NewReader(limited)
	if err := upgrade(request, conn, in); err != nil {
		_ = conn.Close()
		return nil, err
	}
	limited.N = math.MaxInt64 // frames have a limit of their own
	return keeper.NewViewer(conn, in), nil
}

// attachTimeout leaves the app time to give up on a keeper that does not answer.
const attachTimeout = 10 * time.Second

func upgrade(request *http.Request, conn net.Conn, in *bufio.Reader) error {
	if err := request.Write(conn); err != nil {
		return err
	}
	response, err := http.ReadResponse(in, request)
	if err != nil {
		return fmt.Errorf("the app did not answer: %w", err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusSwitchingProtocols {
		return readFailure(response, nil)
	}
	return nil
}
