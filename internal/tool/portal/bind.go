package portal

import (
	"context"
	"errors"
	"fmt"

	"github.com/godbus/dbus/v5"
)

// Shortcut is an action that the desktop is asked to give keys to.
type Shortcut struct {
	ID, Description string
	// Trigger is the keys to suggest, as the XDG shortcuts specification writes them: "CTRL+ALT+p".
	Trigger string
	Pressed func()
}

// Keys are the desktop's words for the keys of each shortcut, by its ID. One that has none is missing or empty.
type Keys map[string]string

// entry is a shortcut as it crosses the bus.
type entry struct {
	ID         string
	Properties options
}

// Bind offers shortcuts to the desktop, which may first ask the user, and holds them until ctx ends or
// the desktop lets go. It calls bound once they are in force, and each time that the user changes their keys.
func Bind(ctx context.Context, list []Shortcut, bound func(Keys)) error {
	c, err := connect(ctx)
	if err != nil {
		return err
	}
	defer c.bus.Close()
	if err := c.subscribe(); err != nil {
		return err
	}
	session, err := c.createSession()
	if err != nil {
		return err
	}
	entries := make([]entry, len(list))
	for i, s := range list {
		entries[i] = entry{s.ID, options{"description": dbus.MakeVariant(s.Description), "preferred_trigger": dbus.MakeVariant(s.Trigger)}}
	}
	const noParentWindow = ""
	results, err := c.request("BindShortcuts", session, entries, noParentWindow, options{"handle_token": dbus.MakeVariant("bind")})
	if err != nil {
		return err
	}
	bound(keysIn(results["shortcuts"].Value()))
	return c.follow(session, list, bound)
}

func (c *connection) createSession() (dbus.ObjectPath, error) {
	results, err := c.request("CreateSession", options{"handle_token": dbus.MakeVariant("create"), "session_handle_token": dbus.MakeVariant("hotkeys")})
	if err != nil {
		return "", err
	}
	session := dbus.ObjectPath(fmt.Sprint(results["session_handle"].Value())) // it is sent as a string
	if !session.IsValid() {
		return "", errors.New("the desktop’s portal named no session")
	}
	return session, nil
}

func (c *connection) follow(session dbus.ObjectPath, list []Shortcut, bound func(Keys)) error {
	for {
		signal, err := c.next()
		switch {
		case err != nil:
			return err
		case signal.Path == session && signal.Name == "org.freedesktop.portal.Session.Closed":
			return errors.New("the desktop has withdrawn it")
		case len(signal.Body) < 2 || signal.Body[0] != session:
		case signal.Name == shortcuts+".ShortcutsChanged":
			bound(keysIn(signal.Body[1]))
		case signal.Name == shortcuts+".Activated":
			for _, s := range list {
				if signal.Body[1] == s.ID {
					s.Pressed()
				}
			}
		}
	}
}

// keysIn reads a list of entries. Anything else counts as an empty one.
func keysIn(value any) Keys {
	var entries []entry
	if value == nil || dbus.Store([]any{value}, &entries) != nil {
		return nil
	}
	keys := Keys{}
	for _, e := range entries {
		keys[e.ID], _ = e.Properties["trigger_description"].Value().(string)
	}
	return keys
}
