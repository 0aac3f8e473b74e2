package notify

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"slices"
	"strings"
	"sync"

	"github.com/esiqveland/notify"
	"github.com/godbus/dbus/v5"
)

const daemonName = "org.freedesktop.Notifications"

// daemon is a connection to one run of a notification daemon. It closes when
// that run ends, since the next would give the same numbers to other programs.
type daemon struct {
	conn   *dbus.Conn
	client notify.Notifier
	clicks chan<- string
	markup bool // it reads bodies as markup

	mu      sync.Mutex        // guards numbers
	numbers map[string]uint32 // the daemon's number for each note's ID
}

// dialDaemon uses a private connection: on the shared one, a closed
// notification's signal stops the tray from noticing that its host restarted.
func dialDaemon(ctx context.Context, clicks chan<- string) (*daemon, error) {
	conn, err := dbus.SessionBusPrivateNoAutoStartup(dbus.WithContext(ctx))
	if err != nil {
		return nil, fmt.Errorf("connect to the session bus: %w", err)
	}
	d := &daemon{conn: conn, clicks: clicks, numbers: map[string]uint32{}}
	if err := d.greet(); err != nil {
		return nil, fmt.Errorf("reach the notification daemon: %w", errors.Join(err, conn.Close()))
	}
	return d, nil
}

func (d *daemon) greet() error {
	if err := d.conn.Auth(nil); err != nil {
		return err
	}
	if err := d.conn.Hello(); err != nil {
		return err
	}
	if err := d.closeOnDeparture(); err != nil {
		return err
	}
	capabilities, err := notify.GetCapabilities(d.conn)
	if err != nil {
		return err
	}
	d.markup = slices.Contains(capabilities, "body-markup")
	d.client, err = notify.New(d.conn, notify.WithOnAction(d.invoked), notify.WithLogger(log.New(io.Discard, "", 0)))
	return err
}

// closeOnDeparture also frees a call to a frozen daemon that has been replaced.
func (d *daemon) closeOnDeparture() error {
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

func (d *daemon) show(note Note) error {
	n := notification(note, d.markup)
	d.mu.Lock()
	n.ReplacesID = d.numbers[note.ID]
	d.mu.Unlock()

	number, err := d.client.SendNotification(n)
	if err != nil {
		return err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.numbers[note.ID] = number
	return nil
}

func (d *daemon) withdraw(id string) error {
	d.mu.Lock()
	number, ok := d.numbers[id]
	delete(d.numbers, id)
	d.mu.Unlock()
	if !ok {
		return nil
	}
	_, err := d.client.CloseNotification(number)
	return err
}

// invoked hears of clicks on every program's notifications.
func (d *daemon) invoked(action *notify.ActionInvokedSignal) {
	if id, ok := d.noteID(action.ID); ok {
		select {
		case d.clicks <- id:
		case <-d.conn.Context().Done():
		}
	}
}

func (d *daemon) noteID(number uint32) (string, bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for id, n := range d.numbers {
		if n == number {
			return id, true
		}
	}
	return "", false
}

func notification(note Note, markup bool) notify.Notification {
	n := notify.Notification{
		AppName:       appName,
		Summary:       note.Title,
		Body:          note.Body,
		Actions:       []notify.Action{notify.NewDefaultAction("Open")},
		ExpireTimeout: notify.ExpireTimeoutSetByNotificationServer,
	}
	if markup {
		// Not html.EscapeString: some daemons print its numeric entities as they are.
		n.Body = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(n.Body)
	}
	n.SetUrgency(notify.UrgencyNormal) // critical would break through Do Not Disturb
	switch note.Kind {
	case Waiting:
		n.ExpireTimeout = notify.ExpireTimeoutNever
	case Finished:
		n.SetUrgency(notify.UrgencyLow)
		n.AddHint(notify.Hint{ID: "suppress-sound", Variant: dbus.MakeVariant(true)})
	}
	return n
}
