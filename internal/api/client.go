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
	"strings"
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

// Call makes the call to the app of home. It gives up once the app stops answering.
func (m Method[Request, Result]) Call(ctx context.Context, home persist.Home, request Request) (result Result, err error) {
	if err := home.CheckRun(); errors.Is(err, fs.ErrNotExist) {
		return result, ErrNotRunning
	} else if err != nil {
		return result, err
	}
	body, err := json.Marshal(request)
	if err != nil {
		return result, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() { cancel(awaitSilence(ctx, home)) }()

	var taken atomic.Bool
	response, err := post(httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{Got100Continue: func() { taken.Store(true) }}), home, string(m), body)
	switch silent := errors.Is(context.Cause(ctx), ErrNoAnswer); {
	case err == nil:
	case silent && taken.Load():
		return result, fmt.Errorf("%w. It had the request, and may yet carry it out", ErrNoAnswer)
	case silent:
		return result, fmt.Errorf("%w. Nothing was done", ErrNoAnswer)
	default:
		return result, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		cause, _ := io.ReadAll(response.Body) // as much as arrived
		return result, errors.New(strings.TrimSpace(string(cause)))
	}
	return result, json.NewDecoder(response.Body).Decode(&result)
}

// awaitSilence returns ErrNoAnswer once a ping goes unanswered, or nil when ctx ends.
func awaitSilence(ctx context.Context, home persist.Home) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(pingEvery):
		}
		inTime, cancel := context.WithTimeout(ctx, pingTimeout)
		response, err := post(inTime, home, string(About), []byte("{}"))
		if err == nil {
			_ = response.Body.Close()
		}
		cancel()
		if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
			return ErrNoAnswer
		}
	}
}

// post holds the body back until the app asks for it. Otherwise an app that was
// stopped would, when continued, carry out what its caller had long given up on.
func post(ctx context.Context, home persist.Home, method string, body []byte) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://perch/"+method, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Expect", "100-continue")
	conn, err := new(net.Dialer).DialContext(ctx, "unix", socket(home))
	if err != nil {
		return nil, dialFailure(err)
	}
	transport := http.Transport{
		DisableKeepAlives: true, ExpectContinueTimeout: time.Hour,
		DialContext: func(context.Context, string, string) (net.Conn, error) { return conn, nil },
	}
	response, err := transport.RoundTrip(request)
	if err != nil {
		_ = conn.Close()
		return nil, fmt.Errorf("the app did not answer: %w", err)
	}
	return response, nil
}

func dialFailure(err error) error {
	switch {
	case errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("this process may not connect to the app, as inside Claude's sandbox: %w", err)
	case errors.Is(err, syscall.EAGAIN): // its backlog is full
		return ErrNoAnswer
	}
	return ErrNotRunning
}
