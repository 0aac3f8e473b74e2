// Package portal registers hotkeys with a Wayland desktop, through the
// GlobalShortcuts interface of xdg-desktop-portal.
package portal

import (
	"context"
	"errors"
	"fmt"

	"github.com/godbus/dbus/v5"
)

const (
	service   = "org.freedesktop.portal.Desktop"
	object    = "/org/freedesktop/portal/desktop"
	shortcuts = "org.freedesktop.portal.GlobalShortcuts"
	// appID is the name of Perch's desktop entry, under which the desktop remembers the keys.
	appID = "app.perch.Perch"
)

// Errors that Bind and Check can return.
var (
	ErrAbsent   = errors.New("this desktop has no GlobalShortcuts portal")
	ErrDeclined = errors.New("it was declined in the desktop’s dialog")
	// ErrRestarted says that the portal has left the bus. The next call starts it again.
	ErrRestarted = errors.New("the desktop’s portal has stopped")
)

type options = map[string]dbus.Variant

// Check returns ErrAbsent unless the desktop offers the portal.
func Check(ctx context.Context) error {
	c, err := connect(ctx)
	if err != nil {
		return err
	}
	return c.bus.Close()
}

// connection is a private one, as the portal ends a session when its connection closes.
type connection struct {
	bus     *dbus.Conn
	portal  dbus.BusObject
	signals chan *dbus.Signal
}

// connect returns a connection that closes when ctx ends.
func connect(ctx context.Context) (*connection, error) {
	bus, err := dbus.SessionBusPrivateNoAutoStartup(dbus.WithContext(ctx), dbus.WithSignalHandler(dbus.NewSequentialSignalHandler()))
	if err != nil {
		return nil, ErrAbsent
	}
	c := &connection{bus: bus, portal: bus.Object(service, object), signals: make(chan *dbus.Signal)}
	if err := c.handshake(); err != nil {
		bus.Close()
		return nil, ErrAbsent
	}
	return c, nil
}

func (c *connection) handshake() error {
	if err := c.bus.Auth(nil); err != nil {
		return err
	}
	if err := c.bus.Hello(); err != nil {
		return err
	}
	// This must precede every other call. Portals before 1.19 lack it, and do without.
	c.portal.Call("org.freedesktop.host.portal.Registry.Register", 0, appID, options{})
	_, err := c.portal.GetProperty(shortcuts + ".version")
	return err
}

func (c *connection) subscribe() error {
	c.bus.Signal(c.signals)
	return errors.Join(
		c.bus.AddMatchSignal(dbus.WithMatchSender(service), dbus.WithMatchPathNamespace(object)),
		c.bus.AddMatchSignal(dbus.WithMatchMember("NameOwnerChanged"), dbus.WithMatchArg(0, service)),
	)
}

// next waits for a signal from the portal.
func (c *connection) next() (*dbus.Signal, error) {
	signal, open := <-c.signals
	switch {
	case !open:
		return nil, errors.New("the session bus has closed")
	case signal.Name == "org.freedesktop.DBus.NameOwnerChanged":
		return nil, ErrRestarted
	}
	return signal, nil
}

// request makes a call whose results come later in a signal, perhaps after a dialog.
func (c *connection) request(method string, args ...any) (options, error) {
	var handle dbus.ObjectPath
	if err := c.portal.Call(shortcuts+"."+method, 0, args...).Store(&handle); err != nil {
		return nil, fmt.Errorf("the desktop’s portal refuses it: %w", err)
	}
	for {
		signal, err := c.next()
		if err != nil {
			return nil, err
		}
		if signal.Path == handle && signal.Name == "org.freedesktop.portal.Request.Response" {
			return response(signal)
		}
	}
}

func response(signal *dbus.Signal) (results options, err error) {
	const granted, cancelled = 0, 1
	var code uint32
	if err := dbus.Store(signal.Body, &code, &results); err != nil {
		return nil, fmt.Errorf("the desktop’s portal gave an unknown answer: %w", err)
	}
	switch code {
	case granted:
		return results, nil
	case cancelled:
		return nil, ErrDeclined
	}
	return nil, errors.New("the desktop’s portal refuses it")
}
