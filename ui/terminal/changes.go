package terminal

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"perch/internal/tool/git"
	"perch/ui/changes"
	"perch/ui/diffview"
	"perch/ui/kit"
	"perch/ui/palette"
	"perch/ui/review"
)

const (
	// A view at least sideBySideWidth wide has the changes beside its terminals. In a narrower one they are a tab.
	sideBySideWidth = 2 * minColumnWidth
	minColumnWidth  = 440
	// firstChangesShare is the part of a view's width that they take until the user drags their edge.
	firstChangesShare = 0.5
)

// sidePanel is a view's changes, once they have been called for.
type sidePanel struct {
	*changes.Panel
	divider *divider
	share   float32
	open    bool
	// preferred says that the panel has the keyboard whenever the view does.
	preferred bool
}

// ShowChanges opens the side panel and gives it the keyboard. One that is open already keeps its own choice of since.
func (v *View) ShowChanges(since git.Since) {
	if v.side.Panel == nil {
		v.makeSidePanel()
	}
	if !v.side.open {
		v.side.SetSince(since)
	}
	v.side.open, v.side.preferred = true, true
	v.showChildren()
	v.TakeKeyboard()
}

func (v *View) makeSidePanel() {
	host := v.windows.host
	v.side.share = firstChangesShare
	v.side.divider = newDivider(desktop.HResizeCursor, func(to fyne.Position) {
		v.side.share = 1 - (to.X-host.App.Driver().AbsolutePositionForObject(v).X)/v.Size().Width
		v.place(v.Size())
	})
	v.side.Panel = changes.New(v.agent.ctx, changes.Config{
		Config: review.Config{
			Config:  diffview.Config{Canvas: v.owner.Canvas(), Clipboard: host.clipboard, Fonts: v.windows, Async: kit.InBackground},
			Machine: host.Machine, Drafts: host.Drafts, Table: v.owner.Table,
		},
		Session: v.id, Hide: v.hideChanges, Leave: func() { v.goTo(nil) }, Focused: func() { v.side.preferred = true },
	})
	go v.side.FollowFonts(v.agent.ctx)
}

func (v *View) hideChanges() {
	v.side.open, v.side.preferred = false, false
	v.showChildren()
	v.TakeKeyboard()
}

func (v *View) changesCover() bool { return v.side.open && v.Size().Width < sideBySideWidth }

// leaveChanges is for when a terminal is to have the keyboard, and so must not be covered.
func (v *View) leaveChanges() {
	v.side.open, v.side.preferred = v.side.open && !v.changesCover(), false
}

func (v *View) watchChanges() {
	if v.side.Panel != nil {
		v.side.SetInSight(v.inSight && !v.minimised && v.side.open)
	}
}

// placeChanges returns the width that is left for the terminals. As a tab they cover those, which so keep their size.
func (v *View) placeChanges(size fyne.Size) float32 {
	if !v.side.open {
		return size.Width
	}
	const grip = 4
	asTab, edge := size.Width < sideBySideWidth, float32(0)
	if !asTab {
		edge = float32(int(min(max(size.Width*(1-v.side.share), minColumnWidth), size.Width-minColumnWidth)))
	}
	v.side.SetAsTab(asTab)
	kit.SetVisible(v.parts, v.side.divider, !asTab)
	kit.Put(v.side.Panel, edge, headerHeight, size.Width-edge, size.Height-headerHeight)
	kit.Put(v.side.divider, edge, headerHeight, grip, size.Height-headerHeight)
	if !asTab {
		return edge
	}
	if v.keyboard != nil && v.owner.Canvas().Focused() == v.keyboard.grid { // no key may go where it cannot be seen
		v.side.TakeKeyboard()
	}
	return size.Width
}

// changesCommands stand in for the terminal's own while the panel has the keyboard.
func (v *View) changesCommands() kit.Commands {
	return append(v.side.Commands(), kit.Command{Label: "Hide changes", Chords: kit.On(palette.ChangesKey), Run: v.hideChanges})
}
