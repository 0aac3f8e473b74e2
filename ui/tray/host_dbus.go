//go:build !darwin && !windows

package tray

import (
	"context"
	"errors"
	"time"

	"fyne.io/systray"
	"github.com/godbus/dbus/v5"

	"perch/ui/present"
)

const (
	watcher = "org.kde.StatusNotifierWatcher"
	// busTimeout is how long the bus or the panel may take before it counts as absent.
	busTimeout = 2 * time.Second
)

// start offers the icon on the session bus, and follows whether a panel is
// there to show it. The context that it returns ends if the bus does.
func (t *Tray) start(ctx context.Context) (context.Context, error) {
	conn, changes, err := connect(ctx)
	if err != nil {
		return nil, err
	}
	go func() {
		t.report(hosted(conn))
		for range changes {
			t.report(hosted(conn))
		}
		if ctx.Err() == nil {
			t.report(false)
		}
	}()

	// A panel reads these as soon as the icon is offered.
	systray.SetTitle("Perch")
	t.showCounts(present.Counts{}, false)
	t.showLines(t.lines(nil, present.App{}))
	start, _ := systray.RunWithExternalLoop(nil, nil)
	start()
	return conn.Context(), nil
}

// connect opens a connection of our own, since systray stops following the
// panel when a signal that it does not expect arrives on the shared one.
func connect(ctx context.Context) (*dbus.Conn, <-chan *dbus.Signal, error) {
	conn, err := dbus.SessionBusPrivateNoAutoStartup(dbus.WithContext(ctx))
	if err != nil {
		return nil, nil, err
	}
	defer time.AfterFunc(busTimeout, func() { conn.Close() }).Stop()
	changes := make(chan *dbus.Signal, 8)
	conn.Signal(changes)
	if err = conn.Auth(nil); err == nil {
		err = errors.Join(
			conn.Hello(),
			conn.AddMatchSignal(dbus.WithMatchMember("NameOwnerChanged"), dbus.WithMatchArg(0, watcher)),
			conn.AddMatchSignal(dbus.WithMatchInterface(watcher)),
		)
	}
	if err != nil {
		conn.Close()
		return nil, nil, err
	}
	return conn, changes, nil
}

func hosted(conn *dbus.Conn) bool {
	ctx, cancel := context.WithTimeout(conn.Context(), busTimeout)
	defer cancel()
	var registered bool
	err := conn.Object(watcher, "/StatusNotifierWatcher").
		CallWithContext(ctx, "org.freedesktop.DBus.Properties.Get", dbus.FlagNoAutoStart, watcher, "IsStatusNotifierHostRegistered").
		Store(&registered)
	return err == nil && registered
}
