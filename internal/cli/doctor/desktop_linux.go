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

	"perch/internal/app"
	"perch/internal/base/environ"
	"perch/internal/feature/settings"
	"perch/internal/service"
	"perch/internal/tool/portal"
	"perch/persist"
)

const desktopTimeout = 3 * time.Second

func desktop(ctx context.Context, home persist.Home) []Finding {
	display := findingOf("display", os.Getenv("DISPLAY")+" answers", checkDisplay(), Limited, "Windows need X11 or XWayland; perch --headless needs neither.")
	ctx, cancel := context.WithTimeout(ctx, desktopTimeout)
	defer cancel() // which closes the connection
	noTray := errors.New("there is no D-Bus session")
	noDaemon := noTray
	if bus, err := dbus.SessionBusPrivateNoAutoStartup(dbus.WithContext(ctx)); err == nil && bus.Auth(nil) == nil && bus.Hello() == nil {
		noTray, noDaemon = checkTray(ctx, bus), checkNotifications(ctx, bus)
	}
	return append([]Finding{
		display,
		findingOf("tray", "a tray host is registered", noTray, Limited, "The sidebar stays up instead. On GNOME, the AppIndicator extension adds a tray."),
		findingOf("notifications", "a notification daemon answers", noDaemon, Limited, "Start one, such as dunst, to be alerted."),
	}, hotkeys(ctx, home)...)
}

// hotkeys gives the commands to bind on a Wayland desktop that lets no program take keys.
// What becomes of those that Perch does take is among the app's problems.
func hotkeys(ctx context.Context, home persist.Home) (findings []Finding) {
	if !environ.OnWayland() {
		return nil
	}
	absent := portal.Check(ctx)
	if absent == nil {
		return []Finding{{Severity: OK, Topic: "hotkeys", Text: "the GlobalShortcuts portal answers"}}
	}
	store := settings.NewStore(home)
	_ = store.Read() // editedFiles reports it
	add := func(name service.HotkeyName, keys settings.Hotkey) {
		if keys != "" {
			findings = append(findings, note("hotkeys", fmt.Sprintf("%s works only in X11 windows: %v", keys, absent), app.HowToBind(name, keys).String()))
		}
	}
	add(service.FocusHotkey, store.Current().Get().Hotkey)
	add(service.CardHotkey, store.Current().Get().CardHotkey)
	return findings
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
	const daemon = "org.freedesktop.Notifications"
	if bus.Object(daemon, "/org/freedesktop/Notifications").CallWithContext(ctx, daemon+".GetCapabilities", 0).Err != nil {
		return errors.New("nothing answers as " + daemon)
	}
	return nil
}
