package api

import (
	"context"
	"net"

	"perch/internal/service"
	"perch/persist"
)

// Client is the way to one machine's Perch. It is safe for concurrent use.
type Client struct {
	// State is nil in a Client on a socket until Watch.
	*service.State

	// handlers has a function of its own type for each call that is answered in this process.
	handlers map[string]any
	// dial is set if the other calls go to an app.
	dial func(context.Context) (net.Conn, error)

	// machine is the one that On has named.
	machine string
	// router and unrouted are set in a Routed client, and far in one OnLink.
	router   Router
	unrouted *Client
	far      *Far
}

// InProcess returns a Client that calls the services directly.
func InProcess(services *service.Services) *Client {
	c := &Client{State: services.State, handlers: map[string]any{}}
	for _, r := range routes {
		r.bind(c, services)
	}
	return c
}

// OnSocket returns a Client of the app that runs in home. It connects for each call.
func OnSocket(home persist.Home) *Client {
	return &Client{dial: func(ctx context.Context) (net.Conn, error) { return Dial(ctx, home) }}
}

// Unconnected returns a Client with an empty State, which answers only the calls that it is given handlers for.
func Unconnected() *Client {
	state, _ := newMirror(func(any) {})
	return &Client{State: state, handlers: map[string]any{}}
}
