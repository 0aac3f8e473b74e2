package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"time"

	"perch/internal/service"
	"perch/persist"
	"perch/sessions"
	"perch/sessions/keeper"
)

const maxRequest = 16 << 20

// Listen binds the home's socket. The caller holds the home's lock, so any socket already there is dead.
func Listen(home persist.Home) (net.Listener, error) {
	if err := os.Remove(socket(home)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return net.Listen("unix", socket(home))
}

// Serve answers calls until ctx ends.
func Serve(ctx context.Context, listener net.Listener, home persist.Home, a *service.Actions, app App) {
	server := http.Server{
		Handler: guarded(routes(a, app)),
		ConnContext: func(ctx context.Context, conn net.Conn) context.Context {
			ctx = context.WithValue(ctx, connKey{}, conn)
			return context.WithValue(ctx, refusalKey{}, keeper.Guard(home, conn))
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

type refusalKey struct{}

// guarded lets a caller that Claude started do nothing but list the sessions, and open links, which Open narrows.
func guarded(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if refusal, refused := r.Context().Value(refusalKey{}).(error); refused && r.URL.Path != "/"+string(List) && r.URL.Path != "/"+string(Open) {
			http.Error(w, refusal.Error(), http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func routes(a *service.Actions, app App) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "the running app is version "+app.Version+", which cannot do that; start it again", http.StatusNotFound)
	})
	handle(mux, About, func(context.Context, None) (App, error) {
		about := app
		about.Problems = a.Problems().Get()
		return about, nil
	})
	handle(mux, Vitals, vitals)
	handle(mux, Raise, func(context.Context, None) (None, error) { return None{}, a.ShowSidebar() })
	handle(mux, Quit, func(context.Context, None) (None, error) { return None{}, a.Quit() })
	handle(mux, MakeWay, func(context.Context, None) (None, error) { return None{}, a.MakeWay() })
	handle(mux, List, func(context.Context, None) ([]Listed, error) { return list(a), nil })
	handle(mux, Find, func(_ context.Context, ref Ref) (sessions.Session, error) { return a.Find(string(ref)) })
	handle(mux, New, starting(a, a.StartSession))
	handle(mux, Focus, func(_ context.Context, ref Ref) (None, error) {
		if ref == "" {
			return None{}, a.Focus("")
		}
		s, err := a.Locate(string(ref))
		if err != nil {
			return None{}, err
		}
		return None{}, a.Focus(s.ID)
	})
	handle(mux, Close, func(ctx context.Context, ref Ref) (None, error) {
		return on(a, ref, func(id sessions.ID) error { return a.Close(ctx, id) })
	})
	handle(mux, Rename, func(_ context.Context, r Renaming) (None, error) {
		return on(a, r.Session, func(id sessions.ID) error { return a.Rename(id, r.Name) })
	})
	handle(mux, Restart, func(ctx context.Context, r Restarting) (sessions.Session, error) {
		s, err := a.Find(string(r.Session))
		if err == nil {
			err = a.RestartWith(ctx, s.ID, r.Restart)
		}
		if err != nil {
			return s, err
		}
		return a.Find(string(s.ID))
	})
	handle(mux, Sleep, func(ctx context.Context, ref Ref) (None, error) {
		return on(a, ref, func(id sessions.ID) error { return a.Sleep(ctx, id) })
	})
	handle(mux, Closed, func(context.Context, None) ([]sessions.Session, error) { return a.Closed().Get(), nil })
	handle(mux, Reopen, func(ctx context.Context, id sessions.ID) (sessions.Session, error) {
		if err := a.Reopen(ctx, id); err != nil {
			return sessions.Session{}, err
		}
		return a.Find(string(id))
	})
	handle(mux, Receipt, func(context.Context, None) (sessions.Receipt, error) { return a.Receipt().Get(), nil })
	routeDecisions(mux, a)
	routeHeld(mux, a)
	handle(mux, Wait, func(ctx context.Context, w Waiting) (sessions.Session, error) { return wait(ctx, a, w) })
	routeUpdates(mux, a)
	routeWorkspaces(mux, a)
	routeBrowser(mux, a)
	routePrompts(mux, a)
	routeTasks(mux, a)
	routeGitHub(mux, a)
	routeChanges(mux, a)
	return mux
}

func list(a *service.Actions) (listed []Listed) {
	facts, book := a.Facts().Get(), a.Pulls().Get()
	all := a.Sessions().Get()
	table, notes := a.Membership().Get(), a.NotesOn(all)
	for _, s := range all {
		w, _ := table.Of(string(s.ID))
		listed = append(listed, Listed{
			Session: s, Facts: facts[s.ID], Tabs: a.Tabs().Get()[string(s.ID)],
			Workspace: w.Name, Account: table.Launched(string(s.ID)).Account.String(), Notes: notes[s.ID],
			Pulls: book.Of(string(s.ID)),
		})
		if held, ok := book.HeldIn(string(s.ID)); ok {
			listed[len(listed)-1].Held = &held
		}
	}
	return listed
}

func on(a *service.Actions, ref Ref, do func(sessions.ID) error) (None, error) {
	s, err := a.Find(string(ref))
	if err != nil {
		return None{}, err
	}
	return None{}, do(s.ID)
}

func wait(ctx context.Context, a *service.Actions, w Waiting) (sessions.Session, error) {
	s, err := a.Find(string(w.Session))
	if err != nil {
		return s, err
	}
	if w.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, w.Timeout)
		defer cancel()
	}
	s, err = a.Wait(ctx, s.ID, w.States)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return s, fmt.Errorf("timed out after %v: the session is still %s", w.Timeout, s.Status.State)
	case errors.Is(err, context.Canceled):
		return s, errors.New("the app ended during the wait")
	}
	return s, err
}

func handle[Request, Result any](mux *http.ServeMux, method Method[Request, Result], do func(context.Context, Request) (Result, error)) {
	mux.HandleFunc("POST /"+string(method), func(w http.ResponseWriter, r *http.Request) {
		var request Request
		if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequest)).Decode(&request); err != nil {
			http.Error(w, "bad request: "+err.Error(), http.StatusBadRequest)
			return
		}
		result, err := do(r.Context(), request)
		if err != nil {
			http.Error(w, err.Error(), http.StatusConflict)
			return
		}
		_ = json.NewEncoder(w).Encode(result) // the caller may have gone
	})
}
