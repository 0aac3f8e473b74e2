package win32

import (
	"image"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Edge is a side of a monitor, as the shell numbers them.
type Edge uint32

// The edges that a sidebar can lie along.
const (
	Left  Edge = 0
	Right Edge = 2
)

// The requests of SHAppBarMessage.
const (
	addBar    = 0
	removeBar = 1
	placeBar  = 3
)

// The window messages that concern an AppBar.
const (
	destroyed      = 0x02
	shownOrHidden  = 0x18
	settingChanged = 0x1A
	displayChanged = 0x7E
	fromShell      = 0x8000 // WM_APP, the first that a program may name
)

// appBarData is APPBARDATA.
type appBarData struct {
	size     uint32
	window   Window
	callback uint32
	edge     Edge
	rect     windows.Rect
	_        uintptr
}

// AppBar keeps other windows out of a strip, for as long as its own window shows.
type AppBar struct {
	window Window
	edge   Edge
	strip  image.Rectangle
	added  bool
}

// NewAppBar returns one that has no strip yet. It calls changed when monitors or the work area change.
func NewAppBar(w Window, changed func()) *AppBar {
	const workAreaSetting = 0x2F
	b := &AppBar{window: w}
	w.listen(func(message uint32, wParam uintptr) {
		switch {
		case message == shownOrHidden:
			b.hold(wParam != 0)
		case message == destroyed: // the shell would keep the strip empty for good
			b.hold(false)
		case message == displayChanged, message == settingChanged && wParam == workAreaSetting:
			changed()
		}
	})
	return b
}

// Reserve replaces the strip of a window that is showing. An empty one gives the room back.
func (b *AppBar) Reserve(edge Edge, strip image.Rectangle) {
	b.edge, b.strip = edge, strip
	b.hold(true)
}

func (b *AppBar) hold(showing bool) {
	wanted, added := showing && !b.strip.Empty(), b.added
	b.added = wanted
	if added && !wanted {
		b.tell(removeBar)
	}
	if wanted && !added {
		b.tell(addBar)
	}
	if wanted {
		b.tell(placeBar)
	}
}

func (b *AppBar) tell(request uintptr) {
	data := appBarData{window: b.window, callback: fromShell, edge: b.edge, rect: windows.Rect{
		Left: int32(b.strip.Min.X), Top: int32(b.strip.Min.Y), Right: int32(b.strip.Max.X), Bottom: int32(b.strip.Max.Y),
	}}
	data.size = uint32(unsafe.Sizeof(data))
	_, _, _ = proc("shell32.dll", "SHAppBarMessage").Call(request, uintptr(unsafe.Pointer(&data)))
}
