package hookserver

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"strings"
	"time"
)

const maxBody = 256 << 20

// Endpoint is where a session's hooks go.
type Endpoint struct {
	URL    string `json:"url"`
	Secret string `json:"secret"`
}

func (e Endpoint) authorization() string { return "Bearer " + e.Secret }

// address is the listener's host and port.
func (e Endpoint) address() string {
	return strings.TrimSuffix(strings.TrimPrefix(e.URL, "http://"), "/hook")
}

// Handler takes an event. Claude waits for it, so it must return well within hookTimeout, except that
// it may hold a PermissionRequest until ctx says that Claude hung up. A nil Reply changes nothing.
type Handler func(ctx context.Context, e Event) *Reply

// Server is one session's listener.
type Server struct {
	Endpoint Endpoint
	listener net.Listener
	http     http.Server
}

// Listen binds a free loopback port and makes up its secret.
func Listen() (*Server, error) {
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("listen for hooks: %w", err)
	}
	return &Server{
		Endpoint: Endpoint{URL: "http://" + listener.Addr().String() + "/hook", Secret: rand.Text()},
		listener: listener,
		http: http.Server{
			ReadHeaderTimeout: 10 * time.Second,
			MaxHeaderBytes:    16 << 10,
			ErrorLog:          log.New(io.Discard, "", 0),
		},
	}, nil
}

// Serve passes events to handle until Close.
func (s *Server) Serve(handle Handler) {
	s.http.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte(s.Endpoint.authorization())) != 1 {
			http.Error(w, "wrong secret", http.StatusUnauthorized)
			return
		}
		event, err := Decode(http.MaxBytesReader(w, r.Body, maxBody))
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		if reply := handle(r.Context(), event); reply != nil {
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(reply) // Claude may have hung up
		}
	})
	_ = s.http.Serve(s.listener) // it retries temporary errors, so only Close ends it
}

// Close stops listening and drops the connections.
func (s *Server) Close() error {
	_ = s.listener.Close() // in case Serve never ran
	return s.http.Close()
}

// Forward posts a payload to e and copies the reply. It stands in for an http
// hook on SessionStart, where Claude Code runs only commands, and where http would meet a proxy.
func (e Endpoint) Forward(ctx context.Context, payload io.Reader, reply io.Writer) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.URL, payload)
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", e.authorization())
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("hook refused: %s", response.Status)
	}
	_, err = io.Copy(reply, response.Body)
	return err
}
