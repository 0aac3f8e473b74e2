//go:build e2e

// Package desktop runs a throw-away X11 desktop made of the real programs: Xvfb,
// openbox, a session bus, xfce4-panel as the tray host and dunst for
// notifications. Tests act on it as a user would, and end when a step fails.
//
// It must run inside the rig's namespaces, where it has the display numbers to itself.
package desktop

import (
	"cmp"
	"embed"
	"fmt"
	"image"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/godbus/dbus/v5"
	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"perch/internal/e2e/await"
)

// The screen's usual size in pixels, and the height of the panel along its top.
const (
	Width       = 1600
	Height      = 900
	PanelHeight = 32
)

//go:embed config
var config embed.FS

// Options vary a desktop. The zero Options give a full one.
type Options struct {
	Size            image.Point // of the screen
	NoTray          bool        // as on stock GNOME
	NoNotifications bool
	NoBus           bool // and so neither of the others
}

// Desktop is a running desktop. It ends with the test.
type Desktop struct {
	t         await.T
	dir       string
	display   string
	screen    image.Rectangle
	x         *xgb.Conn
	root      xproto.Window
	bus       *dbus.Conn
	busDaemon *service
	dunst     *service
	notices   *noticeLog
}

// Start returns once every part of the desktop is ready.
func Start(t await.T, options Options) *Desktop {
	t.Helper()
	dir, err := os.MkdirTemp("", "desktop")
	await.Must(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	files, err := fs.Sub(config, "config")
	await.Must(t, err)
	await.Must(t, os.CopyFS(filepath.Join(dir, ".config"), files))

	d := &Desktop{t: t, dir: dir, screen: image.Rectangle{Max: cmp.Or(options.Size, image.Pt(Width, Height))}}
	d.startDisplay()
	d.start("openbox", "--sm-disable", "--startup", "touch openbox.ready").await(func() bool {
		_, err := os.Stat(filepath.Join(dir, "openbox.ready"))
		return err == nil
	})
	if options.NoBus {
		return d
	}
	d.startBus()
	if !options.NoTray {
		d.StartTray()
	}
	if !options.NoNotifications {
		d.StartNotifications()
	}
	return d
}

// Env returns the variables that put a program on this desktop. The bus is named
// even when there is none, so that no client goes looking for the user's own.
func (d *Desktop) Env() []string {
	return []string{"DISPLAY=" + d.display, "DBUS_SESSION_BUS_ADDRESS=" + d.busAddress(), "XDG_SESSION_TYPE=x11"}
}

func (d *Desktop) busAddress() string { return "unix:path=" + filepath.Join(d.dir, "bus") }

func (d *Desktop) startDisplay() {
	d.t.Helper()
	server := d.start("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-dpi", "96",
		"-screen", "0", fmt.Sprintf("%dx%dx24", d.screen.Dx(), d.screen.Dy()))
	server.await(func() bool {
		number, whole := strings.CutSuffix(server.output("out"), "\n")
		d.display = ":" + number
		return whole
	})
	var err error
	d.x, err = xgb.NewConnDisplay(d.display)
	await.Must(d.t, err)
	d.t.Cleanup(d.x.Close)
	d.root = xproto.Setup(d.x).DefaultScreen(d.x).Root
}

func (d *Desktop) startBus() {
	d.t.Helper()
	bus := d.start("dbus-daemon", "--nofork", "--print-address", "--config-file=.config/bus.conf", "--address="+d.busAddress())
	bus.await(func() bool { return bus.output("out") != "" })
	d.busDaemon, d.bus = bus, d.connect()
	d.notices = d.recordNotices()
}

// FreezeBus stops the session bus, and so the tray and notifications too, until the test ends.
func (d *Desktop) FreezeBus() {
	d.busDaemon.signal(syscall.SIGSTOP)
	d.t.Cleanup(func() { d.busDaemon.signal(syscall.SIGCONT) })
}

func (d *Desktop) connect(options ...dbus.ConnOption) *dbus.Conn {
	d.t.Helper()
	conn, err := dbus.Connect(d.busAddress(), options...)
	await.Must(d.t, err)
	d.t.Cleanup(func() { conn.Close() })
	return conn
}

func (d *Desktop) busNames() []string {
	d.t.Helper()
	var names []string
	await.Must(d.t, d.bus.BusObject().Call("org.freedesktop.DBus.ListNames", 0).Store(&names))
	return names
}

func (d *Desktop) owned(name string) func() bool {
	return func() bool { return slices.Contains(d.busNames(), name) }
}
