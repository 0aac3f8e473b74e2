package terminal

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"perch/internal/service"
	"perch/ui/changes"
	"perch/ui/glyph"
	"perch/ui/kit"
	"perch/ui/palette"
	"perch/ui/present"
	"perch/ui/transcript"
)

const (
	// A view at least sideBySideWidth wide has its side panel beside its terminals. In a narrower one it covers them.
	sideBySideWidth = 2 * minColumnWidth
	minColumnWidth  = 440
	// firstSideShare is the part of a view's width that it takes until the user drags its edge.
	firstSideShare = 0.5
	sideTabsHeight = 38
)

// A sideTab is something that the side panel can show.
type sideTab interface {
	fyne.CanvasObject
	TakeKeyboard()
	HasKeyboard() bool
	Commands() kit.Commands
	// SetInsets leaves room in its header for the tabs, and for the cross.
	SetInsets(left, right float32)
}

// sidePanel is a view's changes or its history. Each is made when it is first called for.
type sidePanel struct {
	changes *changes.Panel
	history *transcript.Panel
	// shown is nil while the panel is closed.
	shown sideTab
	// preferred says that the panel has the keyboard whenever the view does.
	preferred bool
	// openedToFind says that it was closed until Find.
	openedToFind bool
	share        float32

	// These lie over the shown tab's header.
	tabs                             *fyne.Container
	toTerminal, toChanges, toHistory *kit.Segment
	close                            *kit.IconButton
	divider                          *divider
}

func (v *View) makeSidePanel() {
	s, host := &v.side, v.windows.host
	s.share = firstSideShare
	s.divider = newDivider(desktop.HResizeCursor, func(to fyne.Position) {
		s.share = 1 - (to.X-host.App.Driver().AbsolutePositionForObject(v).X)/v.Size().Width
		v.place(v.Size())
	})
	s.toTerminal, s.close = kit.NewSegment("Terminal", v.hideSide), kit.NewIconButton(glyph.Close, v.hideSide).WithHint("Hide the panel")
	s.toChanges = kit.NewSegment("Changes", func() { v.ShowChanges(present.ChangesSince(host.Machine.Stats.Get()[v.id])) })
	s.toHistory = kit.NewSegment("History", func() { v.ShowHistory() })
	s.tabs = kit.Panel(func(fyne.Size) {}, s.toTerminal, s.toChanges, s.toHistory, s.close)
}

// showSide opens the side panel on a tab, and gives it the keyboard.
func (v *View) showSide(tab sideTab) {
	v.side.shown, v.side.preferred, v.side.openedToFind = tab, tab != nil, false
	v.showChildren()
	v.TakeKeyboard()
}

func (v *View) hideSide() { v.showSide(nil) }

func (v *View) sideCovers() bool { return v.side.shown != nil && v.Size().Width < sideBySideWidth }

// leaveSide is for when a terminal is to have the keyboard, and so must not be covered.
func (v *View) leaveSide() {
	v.side.preferred = false
	if v.sideCovers() {
		v.side.shown = nil
	}
}

// watchSide has only the tab that shows do any work.
func (v *View) watchSide() {
	s := &v.side
	if s.changes != nil {
		s.changes.SetInSight(v.inSight && !v.minimised && s.shown == s.changes)
	}
	if s.history != nil {
		s.history.SetActive(s.shown == s.history)
	}
}

// placeSide returns the width that is left for the terminals. When it covers those, they keep their size.
func (v *View) placeSide(size fyne.Size) float32 {
	s := &v.side
	if s.shown == nil {
		return size.Width
	}
	const grip = 4
	covers, edge := size.Width < sideBySideWidth, float32(0)
	if !covers {
		edge = float32(int(min(max(size.Width*(1-s.share), minColumnWidth), size.Width-minColumnWidth)))
	}
	kit.SetVisible(v.parts, s.divider, !covers)
	kit.Put(s.shown, edge, headerHeight, size.Width-edge, size.Height-headerHeight)
	kit.Put(s.tabs, edge, headerHeight, size.Width-edge, sideTabsHeight)
	kit.Put(s.divider, edge, headerHeight, grip, size.Height-headerHeight)
	v.placeSideTabs(covers)
	if s.shown == s.history {
		s.history.SetFooter(v.resumeNote(), covers) // beside it, the terminal's banner has the button
	}
	if !covers {
		return edge
	}
	if v.keyboard != nil && v.owner.Canvas().Focused() == v.keyboard.grid { // no key may go where it cannot be seen
		s.shown.TakeKeyboard()
	}
	return size.Width
}

func (v *View) placeSideTabs(covers bool) {
	const space, side, y = 5, kit.ButtonHeight, (sideTabsHeight - kit.ButtonHeight) / 2
	s, title := &v.side, "Changes"
	if s.shown == s.changes {
		title = s.changes.Title()
	}
	s.toChanges.Set(title, s.shown == s.changes)
	s.toHistory.Set("History", s.shown == s.history)
	session, _ := v.windows.session(v.id)
	kit.SetVisible(s.tabs, s.toTerminal, covers)
	kit.SetVisible(s.tabs, s.toChanges, s.shown == s.changes || v.windows.host.Machine.Stats.Get()[v.id].Branch != "")
	kit.SetVisible(s.tabs, s.toHistory, service.HasHistory(session))
	kit.SetVisible(s.tabs, s.close, !covers)

	left, right := float32(space+1), float32(0)
	for _, tab := range []*kit.Segment{s.toTerminal, s.toChanges, s.toHistory} {
		if tab.Visible() {
			kit.Put(tab, left, y, tab.Width(), side)
			left += tab.Width() + 2
		}
	}
	if !covers {
		right = side + space
		kit.Put(s.close, s.tabs.Size().Width-right, y, side, side)
	}
	s.shown.SetInsets(left, right)
}

// sideCommands stand in for the terminal's own while the panel has the keyboard.
func (v *View) sideCommands() kit.Commands {
	hide := kit.Command{Label: "Hide changes", Chords: kit.On(palette.ChangesKey), Run: v.hideSide}
	if v.side.shown == v.side.history {
		hide.Label, hide.Chords = "Hide history", kit.On(palette.HistoryKey)
	}
	return append(v.side.shown.Commands(), hide)
}
