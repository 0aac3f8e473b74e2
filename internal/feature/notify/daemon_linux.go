package notify

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/esiqveland/notify"
	"github.com/godbus/dbus/v5"

	"perch/assets"
)

const (
	daemonName = "org.freedesktop.Notifications"
	// desktopEntry names the installed entry and its icon, by which a desktop shows and configures a program's notifications.
	desktopEntry = "app.perch.Perch"
)

// daemon is a connection to one run of a notification daemon. It closes when
// that run ends, since the next would give the same numbers to other programs.
type daemon struct {
	conn   *dbus.Conn
	client notify.Notifier
	clicks chan<- Click
	can    features
	icon   string

	mu      sync.Mutex          // guards the fields below
	shown   map[string]numbered // by the note's ID
	changed time.Time           // when a note last came or went, which may move the others
}

// features are the ways in which daemons differ.
type features struct {
	markup, buttons bool
	gnomeShell      bool
}

// numbered is a note with the daemon's number for it.
type numbered struct {
	Notification
	number uint32
}

// dialDaemon uses a private connection: on the shared one, a closed
// notification's signal stops the tray from noticing that its host restarted.
func dialDaemon(ctx context.Context, clicks chan<- Click) (*daemon, error) {
	conn, err := dbus.SessionBusPrivateNoAutoStartup(dbus.WithContext(ctx))
	if err != nil {
		return nil, fmt.Errorf("connect to the session bus: %w", err)
	}
	d := &daemon{conn: conn, clicks: clicks, icon: appIcon(), shown: map[string]numbered{}}
	if err := d.handshake(); err != nil {
		return nil, fmt.Errorf("reach the notification daemon: %w", errors.Join(err, conn.Close()))
	}
	return d, nil
}

// appIcon returns a file if it can, as the icon's name means nothing until Perch is installed.
func appIcon() string {
	dir := os.Getenv("XDG_RUNTIME_DIR")
	if path := filepath.Join(dir, desktopEntry+".png"); filepath.IsAbs(dir) && os.WriteFile(path, assets.Icon(), 0o600) == nil {
		return path
	}
	return desktopEntry
}

func (d *daemon) handshake() error {
	if err := d.conn.Auth(nil); err != nil {
		return err
	}
	if err := d.conn.Hello(); err != nil {
		return err
	}
	if err := d.closeWhenOwnerLeaves(); err != nil {
		return err
	}
	capabilities, err := notify.GetCapabilities(d.conn)
	if err != nil {
		return err
	}
	d.can = features{markup: slices.Contains(capabilities, "body-markup"), buttons: slices.Contains(capabilities, "actions")}
	if server, err := notify.GetServerInformation(d.conn); err == nil {
		d.can.gnomeShell = server.Name == "gnome-shell"
	}
	d.client, err = notify.New(d.conn, notify.WithOnAction(d.invoked), notify.WithLogger(log.New(io.Discard, "", 0)))
	return err
}

// closeWhenOwnerLeaves also frees a call to a frozen daemon that has been replaced.
func (d *daemon) closeWhenOwnerLeaves() error {
	signals := make(chan *dbus.Signal, 8)
	d.conn.Signal(signals)
	go func() {
		for signal := range signals {
			var name, previous, next string
			if signal.Name == "org.freedesktop.DBus.NameOwnerChanged" &&
				dbus.Store(signal.Body, &name, &previous, &next) == nil && previous != "" {
				d.conn.Close()
			}
		}
	}()
	return d.conn.AddMatchSignal(dbus.WithMatchMember("NameOwnerChanged"), dbus.WithMatchArg(0, daemonName))
}

func (d *daemon) show(note Notification) error {
	n := toDBus(note, d.can)
	n.AppIcon = d.icon
	d.mu.Lock()
	n.ReplacesID, d.changed = d.shown[note.ID].number, time.Now()
	d.mu.Unlock()

	number, err := d.client.SendNotification(n)
	if err != nil {
		return err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.shown[note.ID], d.changed = numbered{note, number}, time.Now()
	return nil
}

func (d *daemon) withdraw(id string) error {
	d.mu.Lock()
	old, ok := d.shown[id]
	delete(d.shown, id)
	d.changed = time.Now()
	d.mu.Unlock()
	if !ok {
		return nil
	}
	_, err := d.client.CloseNotification(old.number)
	return err
}

// invoked hears of clicks on every program's notifications.
func (d *daemon) invoked(action *notify.ActionInvokedSignal) {
	if click, ok := d.click(action); ok {
		select {
		case d.clicks <- click:
		case <-d.conn.Context().Done():
		}
	}
}

func (d *daemon) click(action *notify.ActionInvokedSignal) (Click, bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, n := range d.shown {
		if n.number == action.ID {
			return Click{Notification: n.Notification, Button: Button(action.ActionKey), StableFor: time.Since(d.changed)}, true
		}
	}
	return Click{}, false
}

func toDBus(note Notification, can features) notify.Notification {
	n := notify.Notification{
		AppName:       appName,
		Summary:       note.Title,
		Body:          note.Body,
		Actions:       []notify.Action{notify.NewDefaultAction("Open")},
		ExpireTimeout: notify.ExpireTimeoutSetByNotificationServer,
	}
	n.AddHint(notify.Hint{ID: "desktop-entry", Variant: dbus.MakeVariant(desktopEntry)})
	if buttons := note.buttons(); can.buttons && len(buttons) > 0 {
		if can.gnomeShell {
			// A banner under the pointer takes the keyboard, and a space meant for the editor presses its first button.
			n.Actions = append(n.Actions, notify.Action{Key: "open", Label: "Open"})
		} else {
			// So that a click which comes too soon does not dismiss it. GNOME would show no banner while Perch has the focus.
			n.AddHint(notify.Hint{ID: "resident", Variant: dbus.MakeVariant(true)})
		}
		for _, b := range buttons {
			n.Actions = append(n.Actions, notify.Action{Key: string(b), Label: string(b)})
		}
	}
	if can.markup {
		// Not html.EscapeString: some daemons print its numeric entities as they are.
		n.Body = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(n.Body)
	}
	n.SetUrgency(notify.UrgencyNormal) // critical would break through Do Not Disturb
	switch {
	case note.Kind == Waiting:
		n.ExpireTimeout = notify.ExpireTimeoutNever
	case note.Kind.quiet():
		if !can.gnomeShell { // which has no banner for low urgency
			n.SetUrgency(notify.UrgencyLow)
		}
		n.AddHint(notify.Hint{ID: "suppress-sound", Variant: dbus.MakeVariant(true)})
	}
	return n
}
