package api

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/http/httptrace"
	"path/filepath"
	"sync/atomic"
	"syscall"
	"time"

	"perch/persist"
)

// A call may take as long as its work does, so what has a limit is the app's silence.
const (
	pingEvery   = time.Second
	pingTimeout = 5 * time.Second
)

var (
	// ErrNotRunning says that there is no app in this home.
	ErrNotRunning = errors.New("the app is not running; start it with perch, or perch --headless")
	// ErrNoAnswer says that there is an app, which is stopped or stuck.
	ErrNoAnswer = fmt.Errorf("the app has not answered for %v; it may be stopped or stuck", pingTimeout)
)

func socketPath(home persist.Home) string { return filepath.Join(home.Run, "app.sock") }

// Dial connects to the app that runs in home.
func Dial(ctx context.Context, home persist.Home) (net.Conn, error) {
	if err := home.CheckRun(); errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNotRunning
	} else if err != nil {
		return nil, err
	}
	conn, err := new(net.Dialer).DialContext(ctx, "unix", socketPath(home))
	switch {
	case err == nil:
		return conn, nil
	case errors.Is(err, fs.ErrPermission):
		return nil, fmt.Errorf("this process may not connect to the app, as inside Claude's sandbox: %w", err)
	case errors.Is(err, syscall.EAGAIN): // its backlog is full
		return nil, ErrNoAnswer
	}
	return nil, ErrNotRunning
}

// exchange makes one call as JSON over HTTP, and gives up once the app stops answering.
func (c *Client) exchange(ctx context.Context, name string, request, result any) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() { cancel(c.awaitSilence(ctx)) }()

	var taken atomic.Bool
	response, err := c.post(httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{Got100Continue: func() { taken.Store(true) }}), name, request)
	switch silent := errors.Is(context.Cause(ctx), ErrNoAnswer); {
	case err == nil:
	case c.far != nil:
		return c.far.lost(taken.Load())
	case silent && taken.Load():
		return fmt.Errorf("%w. It received the request, and may still carry it out", ErrNoAnswer)
	case silent:
		return fmt.Errorf("%w. Nothing was done", ErrNoAnswer)
	default:
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return readFailure(response, result)
	}
	err = json.NewDecoder(response.Body).Decode(result)
	if c.far != nil && (errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)) {
		return c.far.lost(true)
	}
	return err
}

// awaitSilence returns ErrNoAnswer once a ping goes unanswered, or nil when ctx ends.
func (c *Client) awaitSilence(ctx context.Context) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(pingEvery):
		}
		inTime, cancel := context.WithTimeout(ctx, pingTimeout)
		response, err := c.post(inTime, About.call.name, none{})
		if err == nil {
			_ = response.Body.Close()
		}
		cancel()
		if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
			return ErrNoAnswer
		}
	}
}

// connect returns a call as an HTTP request, and a new connection for it.
func (c *Client) connect(ctx context.Context, name string, request any) (*http.Request, net.Conn, error) {
	if c.dial == nil {
		return nil, nil, fmt.Errorf("there is no app to answer %q", name)
	}
	body, err := json.Marshal(request)
	if err != nil {
		return nil, nil, err
	}
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://perch/"+name, bytes.NewReader(body))
	if err != nil {
		return nil, nil, err
	}
	post.Header.Set(machineHeader, c.machine)
	conn, err := c.dial(ctx)
	return post, conn, err
}

// post holds the body back until the app asks for it. Otherwise an app that was
// stopped would, when continued, carry out what its caller had long given up on.
func (c *Client) post(ctx context.Context, name string, request any) (*http.Response, error) {
	post, conn, err := c.connect(ctx, name, request)
	if err != nil {
		return nil, err
	}
	post.Header.Set("Expect", "100-continue")
	transport := http.Transport{
		DisableKeepAlives: true, ExpectContinueTimeout: time.Hour, MaxResponseHeaderBytes: maxHeader, DisableCompression: true,
		DialContext: func(context.Context, string, string) (net.Conn, error) { return conn, nil },
	}
	response, err := transport.RoundTrip(post)
	if err != nil {
		_ = conn.Close()
		return nil, fmt.Errorf("the app did not answer: %w", err)
	}
	if c.far != nil {
		response.Body = &bounded{response.Body, maxResult}
	}
	return response, nil
}
