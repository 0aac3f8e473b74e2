package doctor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/godbus/dbus/v5"
	"github.com/jezek/xgb"
)

const desktopTimeout = 3 * time.Second

func desktop(ctx context.Context) []Finding {
	display := findingOf("display", os.Getenv("DISPLAY")+" answers", checkDisplay(), Limited, "Windows need X11 or XWayland; perch --headless needs neither.")
	ctx, cancel := context.WithTimeout(ctx, desktopTimeout)
	defer cancel() // which closes the connection
	noTray := errors.New("there is no D-Bus session")
	noDaemon := noTray
	if bus, err := dbus.SessionBusPrivateNoAutoStartup(dbus.WithContext(ctx)); err == nil && bus.Auth(nil) == nil && bus.Hello() == nil {
		noTray, noDaemon = checkTray(ctx, bus), checkNotifications(ctx, bus)
	}
	return []Finding{
		display,
		findingOf("tray", "a tray host is registered", noTray, Limited, "The sidebar stays up instead. On GNOME, the AppIndicator extension adds a tray."),
		findingOf("notifications", "a notification daemon answers", noDaemon, Limited, "Start one, such as dunst, to be alerted."),
	}
}

func checkDisplay() error {
	display := os.Getenv("DISPLAY")
	if display == "" {
		return errors.New("DISPLAY is not set")
	}
	xgb.Logger.SetOutput(io.Discard) // it remarks on a missing .Xauthority even when none is needed
	answered := make(chan bool, 1)
	go func() {
		conn, err := xgb.NewConn()
		if err == nil {
			conn.Close()
		}
		answered <- err == nil
	}()
	select {
	case yes := <-answered:
		if yes {
			return nil
		}
	case <-time.After(desktopTimeout):
	}
	return fmt.Errorf("the display %s does not answer", display)
}

// checkTray looks for a host, as the watcher stays when a panel's tray is removed.
func checkTray(ctx context.Context, bus *dbus.Conn) error {
	const watcher = "org.kde.StatusNotifierWatcher"
	var hosted bool
	call := bus.Object(watcher, "/StatusNotifierWatcher").
		CallWithContext(ctx, "org.freedesktop.DBus.Properties.Get", dbus.FlagNoAutoStart, watcher, "IsStatusNotifierHostRegistered")
	if call.Store(&hosted) != nil || !hosted {
		return errors.New("no tray host is registered with " + watcher)
	}
	return nil
}

func checkNotifications(ctx context.Context, bus *dbus.Conn) error {
	const service = "org.freedesktop.Notifications"
	if bus.Object(service, "/org/freedesktop/Notifications").CallWithContext(ctx, service+".GetCapabilities", 0).Err != nil {
		return errors.New("nothing answers as " + service)
	}
	return nil
}
