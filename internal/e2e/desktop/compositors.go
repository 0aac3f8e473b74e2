//go:build e2e

package desktop

import (
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/godbus/dbus/v5"

	"perch/internal/e2e/await"
)

func (d *Desktop) startGNOME(o Options) {
	d.t.Helper()
	d.sessionEnv = append(d.sessionEnv, "XDG_CURRENT_DESKTOP=GNOME")
	d.Run("install", "-D", os.DevNull, ".local/share/gnome-shell/lock-warning-shown") // that banner would hold up all others
	shell := d.startWith([]string{
		"GSETTINGS_BACKEND=keyfile",
		fmt.Sprintf("MUTTER_DEBUG_DUMMY_MODE_SPECS=%dx%d", o.Size.X, o.Size.Y),
		fmt.Sprintf("MUTTER_DEBUG_NUM_DUMMY_MONITORS=%d", o.Monitors),
		"MUTTER_DEBUG_DUMMY_MONITOR_SCALES=" + strings.Join(slices.Repeat([]string{strconv.Itoa(o.Scale)}, o.Monitors), ","),
	}, "gnome-shell", "--nested", "--wayland", "--wayland-display="+waylandSocket, "--sm-disable")
	d.shell = shell
	log := func() string { return shell.output("out") + shell.output("err") }
	shell.await(func() bool { return strings.Contains(log(), "GNOME Shell started") })
	d.arrangeMonitors(1, d.screen.Size()) // one window holds them all

	display := regexp.MustCompile(`Using public X11 display (:\d+)`).FindStringSubmatch(log())
	if display == nil {
		d.t.Fatalf("gnome-shell named no display:\n%s", log())
	}
	d.cookie = d.locate(filepath.Join(d.dir, ".mutter-Xwaylandauth.*"))
	d.sessionEnv = append(d.sessionEnv, "XAUTHORITY="+d.cookie)
	d.joinSession(display[1], waylandSocket)
	d.settleScale(o.Scale)
	d.start("gjs", "/usr/share/gnome-shell/org.gnome.Shell.Notifications").await(d.owned(notificationDaemon))
	await.Must(d.t, d.bus.Object("org.gnome.Shell", "/org/gnome/Shell").SetProperty("org.gnome.Shell.OverviewActive", dbus.MakeVariant(false)))
}

// FreezeShell stops GNOME's shell until thaw is called, so that it hears of many requests at once.
func (d *Desktop) FreezeShell() (thaw func()) {
	await.Must(d.t, d.shell.cmd.Process.Signal(syscall.SIGSTOP)) // not its group, which has XWayland
	return func() { d.shell.signal(syscall.SIGCONT) }
}

func (d *Desktop) startKWin(o Options) {
	d.t.Helper()
	d.sessionEnv = append(d.sessionEnv, "XDG_CURRENT_DESKTOP=KDE", "KDE_FULL_SESSION=true", "KDE_SESSION_VERSION=5")
	// The installed file asks for a capability that it can do without, and that containers lack. A copy asks for none.
	installed, err := exec.LookPath("kwin_wayland")
	if err != nil {
		d.t.Fatalf("%v: make desktops installs it", err)
	}
	d.Run("cp", installed, ".")
	size := o.Size.Div(o.Scale)
	kwin := d.startWith([]string{"KWIN_COMPOSE=Q"}, filepath.Join(d.dir, "kwin_wayland"),
		"--x11-display", d.display, "--xwayland", "--no-lockscreen", "--socket", waylandSocket,
		"--width", strconv.Itoa(size.X), "--height", strconv.Itoa(size.Y), "--scale", strconv.Itoa(o.Scale), "--output-count", strconv.Itoa(o.Monitors),
		"sh -c 'echo $DISPLAY >displays'")
	display := d.awaitDisplays(kwin)[0]
	d.arrangeMonitors(o.Monitors, o.Size)
	d.joinSession(display, waylandSocket)
	d.settleScale(o.Scale)

	qt := []string{"QT_QPA_PLATFORM=wayland", "QT_QUICK_BACKEND=software"}
	d.startWith(qt, "kded5").await(d.owned("org.kde.kded5"))
	d.startWith(qt, d.locate("/usr/lib/*/libexec/kactivitymanagerd")).await(d.owned("org.kde.ActivityManager"))
	d.startWith(qt, "plasmashell", "--no-respawn").await(d.owned(notificationDaemon))
}

func (d *Desktop) startSway(o Options) {
	d.t.Helper()
	d.sessionEnv = append(d.sessionEnv, "XDG_CURRENT_DESKTOP=sway", "SWAYSOCK="+filepath.Join(d.dir, "sway"))
	config := "swaybg_command -\nbar {\n\tposition top\n}\nexec echo $DISPLAY $WAYLAND_DISPLAY >displays\n"
	for i := range o.Monitors {
		at := image.Pt(i*o.Size.X/o.Scale, 0)
		config += fmt.Sprintf("output X11-%d scale %d position %d %d\n", i+1, o.Scale, at.X, at.Y)
	}
	await.Must(d.t, os.WriteFile(filepath.Join(d.dir, "sway.conf"), []byte(config), 0o600))
	// It refuses to run as root, which the rig's namespaces make of every user.
	sway := d.startWith([]string{"WLR_BACKENDS=x11", "WLR_RENDERER=pixman", "WLR_X11_OUTPUTS=" + strconv.Itoa(o.Monitors)},
		"unshare", "--map-user=1000", "--map-group=1000", "sway", "--config", "sway.conf")
	displays := d.awaitDisplays(sway)
	d.arrangeMonitors(o.Monitors, o.Size)
	d.joinSession(displays[0], displays[1])
	d.settleScale(o.Scale)
	d.start("mako", "--anchor=bottom-right").await(d.owned(notificationDaemon))
}

// awaitDisplays returns what the first program of a compositor's session wrote of its environment.
func (d *Desktop) awaitDisplays(compositor *service) []string {
	d.t.Helper()
	compositor.await(func() bool { return strings.HasSuffix(d.read("displays"), "\n") })
	return strings.Fields(d.read("displays"))
}

// locate returns the first file that matches one of the patterns.
func (d *Desktop) locate(patterns ...string) string {
	d.t.Helper()
	for _, pattern := range patterns {
		if matches, _ := filepath.Glob(pattern); len(matches) > 0 {
			return matches[0]
		}
	}
	d.t.Fatalf("there is no %s: .ci/packages installs it", patterns[0])
	return ""
}
