//go:build e2e

package desktop

import (
	"cmp"
	"image"
	"slices"
	"strings"

	"github.com/godbus/dbus/v5"

	"perch/internal/e2e/await"
)

const (
	trayWatcher = "org.kde.StatusNotifierWatcher"
	trayItem    = "org.kde.StatusNotifierItem"
	trayMenu    = "com.canonical.dbusmenu"
)

// StartTray starts the tray host, on a desktop that began without one.
func (d *Desktop) StartTray() {
	d.t.Helper()
	// The panel's settings daemon is on no PATH, and each distribution has its own place.
	d.start(d.locate("/usr/lib*/xfce4/xfconf/xfconfd", "/usr/lib/*/xfce4/xfconf/xfconfd")).await(d.owned("org.xfce.Xfconf"))
	d.start("xfce4-panel", "--sm-client-disable", "--disable-wm-check").await(func() bool {
		var hosted bool
		return d.watcher().StoreProperty(trayWatcher+".IsStatusNotifierHostRegistered", &hosted) == nil && hosted
	})
}

func (d *Desktop) watcher() dbus.BusObject {
	return d.bus.Object(trayWatcher, "/StatusNotifierWatcher")
}

// TrayIcon is an icon in the tray, read the way its host reads it.
type TrayIcon struct {
	d          *Desktop
	item, menu dbus.BusObject
}

// Tray waits for an icon to register with the tray host, and returns the first.
func (d *Desktop) Tray() TrayIcon {
	d.t.Helper()
	items := await.Value(d.t, "an icon in the tray", func() (items []string, ok bool) {
		err := d.watcher().StoreProperty(trayWatcher+".RegisteredStatusNotifierItems", &items)
		return items, err == nil && len(items) > 0
	})
	owner, path, _ := strings.Cut(strings.Replace(items[0], "@/", "/", 1), "/") // GNOME puts an @ between them
	item := d.bus.Object(owner, dbus.ObjectPath("/"+cmp.Or(path, "StatusNotifierItem")))
	var menu dbus.ObjectPath
	await.Must(d.t, item.StoreProperty(trayItem+".Menu", &menu))
	return TrayIcon{d: d, item: item, menu: d.bus.Object(owner, menu)}
}

// Bounds returns the part of the panel where the icon is drawn.
func (TrayIcon) Bounds() image.Rectangle { return image.Rect(0, 0, PanelHeight, PanelHeight) }

type pixmap struct {
	Width, Height int32
	ARGB          []byte
}

// Image returns the picture that the program gave the host.
func (i TrayIcon) Image() *image.RGBA {
	i.d.t.Helper()
	var sizes []pixmap
	await.Must(i.d.t, i.item.StoreProperty(trayItem+".IconPixmap", &sizes))
	if len(sizes) == 0 {
		return &image.RGBA{}
	}
	picture := image.NewRGBA(image.Rect(0, 0, int(sizes[0].Width), int(sizes[0].Height)))
	for at := 0; at < len(picture.Pix); at += 4 {
		argb := sizes[0].ARGB[at:]
		copy(picture.Pix[at:], []byte{argb[1], argb[2], argb[3], argb[0]})
	}
	return picture
}

// Tooltip returns the tooltip's title and text.
func (i TrayIcon) Tooltip() string {
	i.d.t.Helper()
	var tip struct {
		IconName    string
		Icon        []pixmap
		Title, Text string
	}
	await.Must(i.d.t, i.item.StoreProperty(trayItem+".ToolTip", &tip))
	return strings.TrimSpace(tip.Title + "\n" + tip.Text)
}

type menuNode struct {
	ID         int32
	Properties map[string]dbus.Variant
	Children   []dbus.Variant
}

// items returns the labels and ids of what can be seen in the menu's top level.
func (i TrayIcon) items() (labels []string, ids []int32) {
	i.d.t.Helper()
	var (
		revision uint32
		root     menuNode
	)
	await.Must(i.d.t, i.menu.Call(trayMenu+".GetLayout", 0, int32(0), int32(1), []string{}).Store(&revision, &root))
	for _, child := range root.Children {
		var node menuNode
		await.Must(i.d.t, child.Store(&node))
		label, _ := node.Properties["label"].Value().(string)
		if visible, stated := node.Properties["visible"].Value().(bool); label != "" && (visible || !stated) {
			labels, ids = append(labels, label), append(ids, node.ID)
		}
	}
	return labels, ids
}

// Menu returns the labels of the menu, from the top.
func (i TrayIcon) Menu() []string {
	i.d.t.Helper()
	labels, _ := i.items()
	return labels
}

// Choose waits for a menu item whose label holds text, and activates it as the host would.
func (i TrayIcon) Choose(text string) {
	i.d.t.Helper()
	var id int32
	await.Value(i.d.t, "the menu item "+text, func() ([]string, bool) {
		labels, ids := i.items()
		at := slices.IndexFunc(labels, func(label string) bool { return strings.Contains(label, text) })
		if at >= 0 {
			id = ids[at]
		}
		return labels, at >= 0
	})
	// No reply is asked for, as Quit may end the program before it gives one.
	await.Must(i.d.t, i.menu.Call(trayMenu+".Event", dbus.FlagNoReplyExpected, id, "clicked", dbus.MakeVariant(""), uint32(0)).Err)
}
