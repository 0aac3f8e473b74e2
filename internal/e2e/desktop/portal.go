//go:build e2e

package desktop

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/godbus/dbus/v5"
	"github.com/godbus/dbus/v5/prop"

	"perch/internal/e2e/await"
)

const (
	portalName      = "org.freedesktop.portal.Desktop"
	portalPath      = "/org/freedesktop/portal/desktop"
	globalShortcuts = "org.freedesktop.portal.GlobalShortcuts"
)

type vardict = map[string]dbus.Variant

type shortcut struct {
	ID         string
	Properties vardict
}

// Portal stands in for xdg-desktop-portal, with version 1 of GlobalShortcuts and of Registry as their
// specifications describe them. The test plays the user at its dialog.
type Portal struct {
	d    *Desktop
	conn *dbus.Conn

	mu       sync.Mutex // guards the fields below
	apps     map[dbus.Sender]string
	sessions []*portalSession
}

type portalSession struct {
	owner     dbus.Sender
	handle    dbus.ObjectPath
	shortcuts []shortcut
	// request is that of BindShortcuts, and answered says that its dialog has closed.
	request  dbus.ObjectPath
	answered bool
}

// StartPortal puts a portal on the session bus.
func (d *Desktop) StartPortal() *Portal {
	d.t.Helper()
	p := &Portal{d: d, conn: d.connect(), apps: map[dbus.Sender]string{}}
	_, err := prop.Export(p.conn, portalPath, prop.Map{globalShortcuts: {"version": {Value: uint32(1)}}})
	await.Must(d.t, errors.Join(err,
		p.conn.ExportMethodTable(map[string]any{"Register": p.register}, portalPath, "org.freedesktop.host.portal.Registry"),
		p.conn.ExportMethodTable(map[string]any{"CreateSession": p.createSession, "BindShortcuts": p.bindShortcuts}, portalPath, globalShortcuts),
	))
	_, err = p.conn.RequestName(portalName, 0)
	await.Must(d.t, err)
	return p
}

// Stop takes the portal off the bus, as a crash would.
func (p *Portal) Stop() {
	p.conn.Close()
	await.Until(p.d.t, "the portal to leave the bus", func() bool { return !p.d.owned(portalName)() })
}

func refusal(reason string) *dbus.Error {
	return dbus.NewError("org.freedesktop.portal.Error.NotAllowed", []any{reason})
}

func (p *Portal) register(sender dbus.Sender, app string, _ vardict) *dbus.Error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if _, known := p.apps[sender]; known {
		return refusal("the connection is already associated with an application")
	}
	p.apps[sender] = app
	return nil
}

// handleFor makes the path of a request or a session from its caller's name and token.
func handleFor(kind string, sender dbus.Sender, token dbus.Variant) dbus.ObjectPath {
	return dbus.ObjectPath(fmt.Sprintf("%s/%s/%s/%v", portalPath, kind, strings.ReplaceAll(string(sender[1:]), ".", "_"), token.Value()))
}

func (p *Portal) createSession(sender dbus.Sender, options vardict) (dbus.ObjectPath, *dbus.Error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	request, session := handleFor("request", sender, options["handle_token"]), handleFor("session", sender, options["session_handle_token"])
	if p.apps[sender] == "" || !request.IsValid() || !session.IsValid() {
		return "", refusal("an application id and valid tokens are required")
	}
	p.sessions = append(p.sessions, &portalSession{owner: sender, handle: session})
	p.respond(request, 0, vardict{"session_handle": dbus.MakeVariant(string(session))}) // ahead of the reply, which callers must expect
	return request, nil
}

func (p *Portal) bindShortcuts(sender dbus.Sender, handle dbus.ObjectPath, list []shortcut, _ string, options vardict) (dbus.ObjectPath, *dbus.Error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, s := range p.sessions {
		if s.owner == sender && s.handle == handle && s.request == "" {
			s.shortcuts, s.request = list, handleFor("request", sender, options["handle_token"])
			return s.request, nil
		}
	}
	return "", refusal("a session of the caller's can be bound once")
}

func (p *Portal) respond(request dbus.ObjectPath, code uint32, results vardict) {
	p.emit(request, "org.freedesktop.portal.Request.Response", code, results)
}

func (p *Portal) emit(path dbus.ObjectPath, signal string, args ...any) {
	if err := p.conn.Emit(path, signal, args...); err != nil {
		p.d.t.Errorf("the portal cannot send %s: %v", signal, err)
	}
}

// Offer is a request to bind shortcuts, as the desktop's dialog shows it.
type Offer struct {
	App string
	// IDs and Triggers are those of each shortcut.
	IDs, Triggers []string

	p       *Portal
	session portalSession
}

// AwaitOffer waits for the next request to bind shortcuts.
func (p *Portal) AwaitOffer() Offer {
	p.d.t.Helper()
	return await.Value(p.d.t, "shortcuts to be offered to the portal", func() (Offer, bool) {
		p.mu.Lock()
		defer p.mu.Unlock()
		at := slices.IndexFunc(p.sessions, func(s *portalSession) bool { return s.request != "" && !s.answered })
		if at < 0 {
			return Offer{}, false
		}
		s := p.sessions[at]
		s.answered = true
		offer := Offer{App: p.apps[s.owner], p: p, session: *s}
		for _, each := range s.shortcuts {
			offer.IDs, offer.Triggers = append(offer.IDs, each.ID), append(offer.Triggers, fmt.Sprint(each.Properties["preferred_trigger"].Value()))
		}
		return offer, true
	})
}

// Accept gives each shortcut the keys that were suggested.
func (o Offer) Accept() {
	var bound []shortcut
	for _, s := range o.session.shortcuts {
		bound = append(bound, shortcut{s.ID, vardict{"description": s.Properties["description"], "trigger_description": s.Properties["preferred_trigger"]}})
	}
	o.p.respond(o.session.request, 0, vardict{"shortcuts": dbus.MakeVariant(bound)})
}

// Cancel dismisses the dialog.
func (o Offer) Cancel() { o.p.respond(o.session.request, 1, vardict{}) }

// Press presses and releases the keys of a shortcut.
func (o Offer) Press(id string) {
	for _, signal := range []string{".Activated", ".Deactivated"} {
		o.p.emit(portalPath, globalShortcuts+signal, o.session.handle, id, uint64(0), vardict{})
	}
}

// Withdraw closes the session from the desktop's side.
func (o Offer) Withdraw() {
	o.p.emit(o.session.handle, "org.freedesktop.portal.Session.Closed", vardict{})
}

// Held reports whether the session's owner is still on the bus, without which the session ends.
func (o Offer) Held() bool { return o.p.d.owned(string(o.session.owner))() }
