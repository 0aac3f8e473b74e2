package api

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"net"
	"net/http"
	"time"

	"perch/internal/base/peer"
	"perch/internal/service"
	"perch/persist"
	"perch/sessions/keeper"
)

// maxRequest has room for the largest prompt or pasted image.
const maxRequest = 64 << 20

// Listen binds the home's socket, which only the user can reach.
// The caller holds the home's lock, so any socket already there is dead.
func Listen(home persist.Home) (net.Listener, error) {
	if err := persist.Remove(socketPath(home)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return net.Listen("unix", socketPath(home))
}

// Serve answers calls with an InProcess client until ctx ends.
func Serve(ctx context.Context, listener net.Listener, home persist.Home, client *Client, version string) {
	server := http.Server{
		Handler: handler(client, version),
		ConnContext: func(ctx context.Context, conn net.Conn) context.Context {
			if keeper.CheckCaller(home, conn) == nil {
				return ctx
			}
			pid, _ := peer.PID(conn) // without one, it descends from no session
			return service.AsAgent(ctx, pid)
		},
		ReadHeaderTimeout: 10 * time.Second,
		BaseContext:       func(net.Listener) context.Context { return ctx },
	}
	go func() { _ = server.Serve(listener) }() // only Shutdown ends it
	<-ctx.Done()
	lastReplies, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = server.Shutdown(lastReplies)
}

func handler(client *Client, version string) http.Handler {
	mux := http.NewServeMux()
	handle := func(d declaration, serve func(*Client, http.ResponseWriter, *http.Request)) {
		mux.HandleFunc("POST /"+d.name, func(w http.ResponseWriter, r *http.Request) {
			if _, isAgent := service.AgentOf(r.Context()); isAgent && d.callers != Anyone {
				http.Error(w, keeper.ErrAgent.Error(), http.StatusForbidden)
				return
			}
			serve(client.On(r.Header.Get(machineHeader)), w, r)
		})
	}
	for _, r := range routes {
		handle(r.declaration, r.serve)
	}
	handle(declaration{watchName, User}, func(client *Client, w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body) // only then does the server notice a caller that has gone
		sendEach(w, stateChanges(r.Context(), client.State))
	})
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "the running app is version "+version+", which cannot do that; start it again", http.StatusNotFound)
	})
	return mux
}
