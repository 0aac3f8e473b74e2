//go:build e2e

package desktop

import (
	"cmp"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"perch/internal/e2e/await"
)

// Compositor is a Wayland desktop. It runs in a window of Xvfb, which is then its screen, mouse and keyboard.
type Compositor string

// The compositors.
const (
	GNOME Compositor = "gnome"
	KWin  Compositor = "kwin"
	Sway  Compositor = "sway"
)

const waylandSocket = "wayland-0"

func (d *Desktop) startCompositor(options Options) {
	d.t.Helper()
	d.startBus()
	// An empty bus stands for the system's, so that the machine's own is never reached.
	systemBus := "unix:path=" + filepath.Join(d.dir, "system-bus")
	d.startBusAt(systemBus)
	d.sessionEnv = []string{"XDG_SESSION_TYPE=wayland", "DBUS_SYSTEM_BUS_ADDRESS=" + systemBus}
	switch options.Compositor {
	case GNOME:
		d.startGNOME(options)
	case KWin:
		d.startKWin(options)
	case Sway:
		d.startSway(options)
	default:
		d.t.Fatalf("there is no compositor %q", options.Compositor)
	}
}

// joinSession turns to the compositor's X server for windows, and to the compositor for programs.
func (d *Desktop) joinSession(display, socket string) {
	d.t.Helper()
	d.sessionEnv = append(d.sessionEnv, "DISPLAY="+display, "WAYLAND_DISPLAY="+filepath.Join(d.dir, socket))
	d.x, d.root = d.dial(display)
	await.Until(d.t, "XWayland to have a window manager", func() bool { return len(d.numbers(d.root, "_NET_SUPPORTING_WM_CHECK")) > 0 })
}

// arrangeMonitors lays the compositor's windows side by side, as Xvfb has no window manager to do it.
func (d *Desktop) arrangeMonitors(count int, size image.Point) {
	d.t.Helper()
	monitors := await.Value(d.t, "the compositor's windows", func() ([]xproto.Window, bool) {
		tree, err := xproto.QueryTree(d.hardware, d.hardwareRoot).Reply()
		await.Must(d.t, err)
		shown := slices.DeleteFunc(tree.Children, func(w xproto.Window) bool {
			attributes, err := xproto.GetWindowAttributes(d.hardware, w).Reply()
			return err != nil || attributes.MapState != xproto.MapStateViewable || attributes.Class != xproto.WindowClassInputOutput
		})
		return shown, len(shown) == count
	})
	slices.Sort(monitors)
	const place = xproto.ConfigWindowX | xproto.ConfigWindowY | xproto.ConfigWindowWidth | xproto.ConfigWindowHeight
	for i, w := range monitors {
		xproto.ConfigureWindow(d.hardware, w, place, []uint32{uint32(i * size.X), 0, uint32(size.X), uint32(size.Y)})
	}
	await.Must(d.t, xproto.SetInputFocusChecked(d.hardware, xproto.InputFocusPointerRoot, monitors[0], xproto.TimeCurrentTime).Check())
}

// settleScale waits for XWayland's screen, which has either the hardware's pixels or one for each that the compositor
// enlarges. In the first case it states the scale, as the desktop's settings daemon would.
func (d *Desktop) settleScale(scale int) {
	d.t.Helper()
	size := await.Value(d.t, "XWayland to have every monitor", func() (image.Point, bool) {
		size := Window{d, d.root}.Bounds().Size()
		return size, size == d.screen.Size() || size.Mul(scale) == d.screen.Size()
	})
	d.zoom = d.screen.Dx() / size.X
	d.screen.Max = size
	if scale > d.zoom {
		d.SetScale(scale)
	}
}

// SetScale tells X11 programs to draw themselves at a scale.
func (d *Desktop) SetScale(scale int) {
	d.t.Helper()
	resources := fmt.Sprintf("Xft.dpi:\t%d\n", 96*scale)
	await.Must(d.t, xproto.ChangePropertyChecked(d.x, xproto.PropModeReplace, d.root, xproto.AtomResourceManager, xproto.AtomString,
		8, uint32(len(resources)), []byte(resources)).Check())
}

// Screen returns the bounds of all monitors, in the pixels that windows, Move and Capture count in.
func (d *Desktop) Screen() image.Rectangle { return d.screen }

// Zoom is how much the compositor enlarges X11 windows.
func (d *Desktop) Zoom() int { return d.zoom }

// dialing guards XAUTHORITY, which is the only way to give xgb a server's cookie.
var dialing sync.Mutex

func (d *Desktop) dial(display string) (*xgb.Conn, xproto.Window) {
	d.t.Helper()
	dialing.Lock()
	defer dialing.Unlock()
	await.Must(d.t, os.Setenv("XAUTHORITY", cmp.Or(d.cookie, os.DevNull)))
	conn, err := xgb.NewConnDisplay(display)
	await.Must(d.t, err)
	d.t.Cleanup(conn.Close)
	return conn, xproto.Setup(conn).DefaultScreen(conn).Root
}

func (d *Desktop) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(d.dir, name))
	return string(data)
}

// Editor is a native Wayland window, which X11 programs know nothing of.
type Editor struct{ d *Desktop }

// OpenEditor returns once the editor has the focus.
func (d *Desktop) OpenEditor() Editor {
	d.t.Helper()
	editor := Editor{d}
	d.startWith([]string{"GDK_BACKEND=wayland"}, "gjs", ".config/editor.js").await(editor.Focused)
	return editor
}

// Focused reports whether the editor has the keyboard.
func (e Editor) Focused() bool { return e.d.read("editor.focused") == "true" }

// Typed returns all that has been typed in the editor.
func (e Editor) Typed() string { return e.d.read("editor.typed") }
