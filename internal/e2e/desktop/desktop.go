//go:build e2e

// Package desktop runs a throw-away desktop made of the real programs: Xvfb, a session bus,
// and either a Wayland compositor, or openbox with xfce4-panel as the tray host and dunst for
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

	"perch/internal/base/environ"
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
	Size            image.Point // of a monitor, in the hardware's pixels
	NoTray          bool        // as on stock GNOME
	NoNotifications bool
	NoBus           bool // and so neither of the others

	// Compositor replaces openbox, and brings its own tray and notifications.
	Compositor Compositor
	// Scale and Monitors are for a Compositor. Zero stands for one.
	Scale, Monitors int
}

// Desktop is a running desktop. It ends with the test.
type Desktop struct {
	t   await.T
	dir string
	// Xvfb is the screen, the mouse and the keyboard.
	display      string
	hardware     *xgb.Conn
	hardwareRoot xproto.Window
	// The server that has the windows is Xvfb too, or else XWayland.
	x          *xgb.Conn
	root       xproto.Window
	screen     image.Rectangle
	zoom       int    // the hardware's pixels to one of the screen's
	cookie     string // the file that holds it, if the server wants one
	sessionEnv []string

	bus       *dbus.Conn
	busDaemon *service
	shell     *service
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

	options.Size, options.Scale, options.Monitors = cmp.Or(options.Size, image.Pt(Width, Height)), max(options.Scale, 1), max(options.Monitors, 1)
	d := &Desktop{t: t, dir: dir, zoom: 1, screen: image.Rect(0, 0, options.Size.X*options.Monitors, options.Size.Y)}
	d.startDisplay()
	if options.Compositor != "" {
		d.startCompositor(options)
		return d
	}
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
	return environ.With([]string{"DISPLAY=" + d.display, "DBUS_SESSION_BUS_ADDRESS=" + d.busAddress(), "XDG_SESSION_TYPE=x11"}, d.sessionEnv...)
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
	d.hardware, d.hardwareRoot = d.dial(d.display)
	d.x, d.root = d.hardware, d.hardwareRoot
}

func (d *Desktop) startBus() {
	d.t.Helper()
	d.busDaemon = d.startBusAt(d.busAddress())
	d.bus, d.notices = d.connect(), d.recordNotices()
}

func (d *Desktop) startBusAt(address string) *service {
	d.t.Helper()
	bus := d.start("dbus-daemon", "--nofork", "--print-address", "--config-file=.config/bus.conf", "--address="+address)
	bus.await(func() bool { return bus.output("out") != "" })
	return bus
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
