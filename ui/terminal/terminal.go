// Package terminal shows sessions' terminals, as whole views and as tiles of a deck, and gives a view a window of its own.
//
// A view or a tile holds a pane: a header over a grid.
// The pane's mirror parses the session's output on a goroutine, and the
// grid copies the lines on view out of it to draw them. All else runs on the UI thread.
// Nothing runs while a session is quiet, and a closed window keeps nothing.
package terminal

import (
	"context"

	"fyne.io/fyne/v2"

	"perch/internal/api"
	"perch/internal/feature/drafts"
	"perch/internal/feature/placement"
	"perch/internal/feature/settings"
	"perch/internal/service"
	"perch/sessions"
	"perch/sessions/keeper"
	"perch/ui/kit"
	"perch/ui/native"
	"perch/ui/palette"
	"perch/ui/popup"
	"perch/ui/terminal/raster"
)

// Config is what terminals need.
type Config struct {
	App     fyne.App
	Desktop *native.Desktop
	Machine *api.Client
	// Attach is never called on the UI thread.
	Attach     func(context.Context, sessions.ID) (Viewer, error)
	Settings   *settings.Store
	Placements *placement.Store
	Drafts     *drafts.Store
	// Home is the user's folder, which is written as ~.
	Home string
	// Table returns all of a window's commands, and SessionTable those of one session, for its menu.
	Table        func(palette.Origin) kit.Commands
	SessionTable func(sessions.ID) kit.Commands
	// Restart returns at once, and asks the user about anything that is missing.
	Restart func(sessions.ID)
	// Close returns at once, and asks the user first if work would be lost.
	Close func(sessions.ID)
	// TakeStep returns at once.
	TakeStep func(sessions.ID, service.Step)
	// FindInHistory brings a session's view to the front, and calls its own.
	FindInHistory func(sessions.ID)
	// ShowInHub is for a session whose own window has just closed.
	ShowInHub func(sessions.ID)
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
	Config
	fonts     *raster.Library
	clipboard fyne.Clipboard
	read      func(context.Context, kit.Selection) (kit.Copied, error)
	modifiers func() fyne.KeyModifier // those held now
	lastKey   func() native.Key
	menu      func(items []popup.Item, closed func())
	goos      string
}
