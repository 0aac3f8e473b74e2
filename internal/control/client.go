package control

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
	"strings"

	"perch/persist"
)

// ErrNotRunning says that no app answers in this home.
var ErrNotRunning = errors.New("the app is not running; start it with perch, or perch --headless")

// Call makes the call to the app of home.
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
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://perch/"+string(m), bytes.NewReader(body))
	if err != nil {
		return result, err
	}
	transport := http.Transport{DisableKeepAlives: true, DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, "unix", socket(home))
		if err != nil {
			return nil, ErrNotRunning
		}
		return conn, nil
	}}
	response, err := transport.RoundTrip(post)
	switch {
	case errors.Is(err, ErrNotRunning):
		return result, ErrNotRunning
	case err != nil:
		return result, fmt.Errorf("the app did not answer: %w", err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		cause, _ := io.ReadAll(response.Body) // as much as arrived
		return result, errors.New(strings.TrimSpace(string(cause)))
	}
	return result, json.NewDecoder(response.Body).Decode(&result)
}
