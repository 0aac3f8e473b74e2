package api

import (
	"context"
	"errors"
	"net"
	"net/http"

	"perch/internal/base/peer"
	"perch/internal/feature/browser"
	"perch/internal/service"
	"perch/sessions/pty"
)

// The calls about the browser.
const (
	Open   Method[Opening, None] = "open"
	SignIn Method[string, None]  = "sign-in"
)

// ErrNotOwn refuses a link that a Claude session means for another's window.
var ErrNotOwn = errors.New("from inside a Claude session, links open only in its own window")

// Opening is the request of Open.
type Opening struct {
	Session Ref    `json:"session"`
	URL     string `json:"url"`
	Pin     bool   `json:"pin"`
	// Agent is the caller's word that Claude started it, which the app cannot always see for itself.
	Agent bool `json:"agent"`
}

type connKey struct{}

func routeBrowser(mux *http.ServeMux, a *service.Actions) {
	handle(mux, Open, func(ctx context.Context, o Opening) (None, error) {
		s, err := a.Find(string(o.Session))
		if err != nil {
			return None{}, err
		}
		_, agent := ctx.Value(refusalKey{}).(error)
		if agent && !callerDescendsFrom(ctx, s.Keeper) {
			return None{}, ErrNotOwn
		}
		return None{}, a.OpenPage(ctx, s.ID, browser.Link{URL: o.URL, Pin: o.Pin, Quiet: agent || o.Agent})
	})
	handle(mux, SignIn, func(ctx context.Context, url string) (None, error) { return None{}, a.SignIn(ctx, url) })
}

func callerDescendsFrom(ctx context.Context, ancestor int) bool {
	conn, _ := ctx.Value(connKey{}).(net.Conn)
	pid, err := peer.PID(conn)
	return err == nil && pty.Descends(pid, ancestor)
}
