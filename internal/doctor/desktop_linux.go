package doctor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/godbus/dbus/v5"
)

func desktop(ctx context.Context) []Finding {
	var noDisplay error
	if os.Getenv("DISPLAY") == "" {
		noDisplay = errors.New("DISPLAY is not set")
	}
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel() // which closes the connection
	bus, busErr := dbus.SessionBusPrivateNoAutoStartup(dbus.WithContext(ctx))
	if busErr == nil {
		busErr = errors.Join(bus.Auth(nil), bus.Hello())
	}
	offered := func(service string) error {
		if busErr != nil {
			return errors.New("there is no D-Bus session")
		}
		if bus.Object(service, "/").CallWithContext(ctx, "org.freedesktop.DBus.Peer.Ping", 0).Err != nil {
			return fmt.Errorf("nothing answers as %s", service)
		}
		return nil
	}
	return []Finding{
		graded("display", os.Getenv("DISPLAY"), noDisplay, Limited, "Windows need X11 or XWayland; perch --headless needs neither."),
		graded("tray", "a tray host answers", offered("org.kde.StatusNotifierWatcher"), Limited,
			"The sidebar stays up instead. On GNOME, the AppIndicator extension adds a tray."),
		graded("notifications", "a notification daemon answers", offered("org.freedesktop.Notifications"), Limited,
			"Start one, such as dunst, to be alerted."),
	}
}
