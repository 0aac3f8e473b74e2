package api

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"

	"perch/internal/service"
)

// Router finds the machine that is to answer a call.
type Router interface {
	// Route returns the client of another machine, or nil for this one. The machine is the one
	// that the caller has named, if any. request is a pointer, through which it is rewritten for that client.
	Route(ctx context.Context, call, machine string, request any) (*Client, error)
}

// Routed returns an InProcess client that has another State, and sends calls on as a router says. It takes handlers of its own.
func (c *Client) Routed(all *service.State, router Router) *Client {
	return &Client{State: all, handlers: maps.Clone(c.handlers), router: router, unrouted: c}
}

const (
	machineHeader = "Perch-Machine"
	// itself is how a desktop names the machine that it calls, which then leaves its own other machines out.
	itself = "."
)

// On returns a client whose calls go to a machine, though they name nothing that is on it. The empty name is this machine.
func (c *Client) On(machine string) *Client {
	if machine == itself && c.unrouted != nil {
		return c.unrouted
	}
	on := *c
	on.machine = machine
	return &on
}

// route returns the client that is to answer a call.
func (c *Client) route(ctx context.Context, call string, request any) (*Client, error) {
	if c.router == nil {
		return c, nil
	}
	far, err := c.router.Route(ctx, call, c.machine, request)
	if far == nil {
		return c, err
	}
	return far, err
}

// Far is another machine, which is not trusted.
type Far struct {
	Name string
	Dial func() (net.Conn, error)
	// Received is given a pointer to each result and snapshot, to make it fit for use here.
	Received func(any)
}

// OnLink returns a Client of the app on another machine.
func OnLink(far Far) *Client {
	return &Client{machine: itself, far: &far, dial: func(context.Context) (net.Conn, error) { return far.Dial() }}
}

func (c *Client) received(value any) {
	if c.far != nil {
		c.far.Received(value)
	}
}

var (
	// ErrUnreachable says that a call to another machine was not answered.
	ErrUnreachable = errors.New("is unreachable")
	// ErrUnsure goes with it if the call had arrived, or may have.
	ErrUnsure = errors.New("it may have carried the request out")
)

// Unreachable returns the error of a call that never reached a machine.
func Unreachable(machine string) error {
	return fmt.Errorf("%s %w, so nothing was done", machine, ErrUnreachable)
}

func (f *Far) lost(taken bool) error {
	if taken {
		return fmt.Errorf("%s %w, and %w", f.Name, ErrUnreachable, ErrUnsure)
	}
	return Unreachable(f.Name)
}

// The most that another machine may send at once.
const (
	maxResult  = 64 << 20
	maxValue   = 16 << 20 // of a stream
	maxHeader  = 64 << 10
	maxFailure = 16 << 10
	// objectCost is counted for each brace, as an empty object may become a large struct.
	objectCost = 64
)

var errTooMuch = errors.New("the machine has sent too much at once")

// bounded reads JSON until it has taken more than is left.
type bounded struct {
	io.ReadCloser
	left int
}

func (b *bounded) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.left -= n + objectCost*bytes.Count(p[:n], []byte("{"))
	if b.left < 0 {
		return 0, errTooMuch
	}
	return n, err
}
