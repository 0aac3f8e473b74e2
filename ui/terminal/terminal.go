// Package terminal shows sessions' terminals, in windows of their own and as tiles of a deck.
//
// A window or a tile holds a pane: a header over a grid.
// The pane's mirror parses the session's output on a goroutine, and the
// grid copies the lines on view out of it to draw them. All else runs on the UI thread.
// Nothing runs while a session is quiet, and a closed window keeps nothing.
package terminal

import (
	"context"

	"fyne.io/fyne/v2"

	"perch/internal/base/latest"
	"perch/internal/feature/placement"
	"perch/internal/feature/settings"
	"perch/sessions"
	"perch/sessions/keeper"
	"perch/ui/kit"
	"perch/ui/native"
	"perch/ui/popup"
	"perch/ui/terminal/raster"
)

// Actions is what a terminal asks of the app. The methods that return an error
// may do I/O, and are never called on the UI thread.
type Actions interface {
	Sessions() latest.Reader[[]sessions.Session]
	Settings() latest.Reader[settings.Settings]
	UpdateSettings(change func(*settings.Settings)) error
	Looking(id sessions.ID)
	Placements() []placement.Window
	Place(placement.Window)
	OpenLink(id sessions.ID, url string) error
	SavePastedImage(id sessions.ID, png []byte) (path string, err error)
	Restart(ctx context.Context, id sessions.ID) error
	Close(ctx context.Context, id sessions.ID) error
}

// Attacher adds the way into a session, which returns a concrete kind of Viewer.
type Attacher[V Viewer] interface {
	Actions
	Attach(ctx context.Context, id sessions.ID) (V, error)
}

// Viewer is a connection to one session's terminal.
type Viewer interface {
	program
	Read() (keeper.Output, error)
	Close() error
}

// program is the side of a Viewer that never blocks, and so is for the UI thread.
type program interface {
	Input(data []byte)
	Resize(size keeper.Size)
	ClearScrollback()
}

// typeahead stands in for a program that is being connected to, so that no key is lost.
type typeahead struct{ keys []byte }

func (t *typeahead) Input(data []byte) { t.keys = append(t.keys, data...) }
func (*typeahead) Resize(keeper.Size)  {}
func (*typeahead) ClearScrollback()    {}

// host is the world outside a pane, shared by all of them.
type host struct {
	Actions
	attach    func(context.Context, sessions.ID) (Viewer, error)
	fonts     *raster.Library
	clipboard fyne.Clipboard
	read      func(context.Context, kit.Selection) (kit.Copied, error)
	modifiers func() fyne.KeyModifier // those held now
	lastKey   func() native.Key
	menu      func(items []popup.Item, closed func())
	goos      string
}
