package sidebar

import (
	"image"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"perch/sessions"
	"perch/ui/kit"
	"perch/ui/native"
	"perch/ui/palette"
	"perch/ui/present"
)

func (s *Sidebar) bindKeys(c fyne.Canvas) {
	c.SetOnTypedKey(s.typedKey)
	bind := func(key fyne.KeyName, do func()) { c.AddShortcut(kit.Chord(key), func(fyne.Shortcut) { do() }) }
	bind(fyne.KeyN, s.newSessionAtCursor)
	bind(palette.OpenKey, s.commands.ShowPalette)
	bind(palette.SettingsKey, s.commands.ShowSettings)
	bind(palette.HubKey, s.commands.ShowHub)
	bind(palette.WaitingKey, func() { s.pointAt(present.NextWaiting(s.sessions, s.cursor)) })
	bind(fyne.KeyQ, s.commands.Quit)
	bind(fyne.KeyR, func() { s.beginReply(s.cursor, true) })
	bind(palette.ChangesKey, s.showChangesAtCursor)
	for _, key := range []fyne.KeyName{palette.HistoryKey, palette.EditorKey, palette.ShellKey, palette.RunKey, palette.WindowKey} {
		bind(key, func() { s.sessionTable(s.cursor).Press(kit.Chord(key)) })
	}
	bind(fyne.KeyUp, func() { s.moveByOne(s.cursor, -1) })
	bind(fyne.KeyDown, func() { s.moveByOne(s.cursor, 1) })
}

func (s *Sidebar) keyboardChanged(has bool) {
	s.hasKeyboard = has
	if !has {
		s.unmark()
		s.hideHint()
	}
	s.draw()
}

func (s *Sidebar) typedKey(e *fyne.KeyEvent) {
	at := present.Index(s.rows, s.cursor)
	switch e.Name {
	case fyne.KeyEscape:
		s.overlay.ReturnKeyboard()
	case fyne.KeyF10:
		s.openSidebarMenu()
	case fyne.KeyUp:
		s.point(at - 1)
	case fyne.KeyDown:
		s.point(at + 1)
	case fyne.KeyHome:
		s.point(0)
	case fyne.KeyEnd:
		s.point(len(s.rows) - 1)
	default:
		s.typedOnRow(e.Name, at)
	}
}

func (s *Sidebar) typedOnRow(key fyne.KeyName, at int) {
	switch {
	case at >= 0 && s.rows[at].Heading != nil:
		s.typedOnHeading(key, s.rows[at])
	case at >= 0:
		s.typedOnTile(key, s.rows[at])
	case kit.IsEnter(key):
		s.commands.NewSession()
	}
}

func (s *Sidebar) typedOnTile(key fyne.KeyName, row present.Row) {
	if row.Gone {
		return
	}
	if t := s.list.tiles[row.ID]; t != nil && t.drawer.panel.Visible() && t.drawer.controls.TypedKey(key) {
		s.list.revealDrawer(row.ID)
		return
	} else if t != nil && t.cramped() {
		s.makeRoom(row.ID)
	}
	if row.Outside != nil {
		s.typedOnOutside(key, row)
		return
	}
	switch key {
	case fyne.KeyReturn, fyne.KeyEnter, fyne.KeySpace:
		s.open(row)
	case fyne.KeyF2:
		s.beginRename(row, true)
	case fyne.KeyDelete:
		s.close(row.ID, true)
	case desktop.KeyMenu, fyne.KeyM:
		if t := s.list.reveal(row.ID); t != nil {
			s.openTileMenu(row, s.menuPlace(t))
		}
	}
}

func (s *Sidebar) showChangesAtCursor() {
	if at := present.Index(s.rows, s.cursor); at >= 0 && s.rows[at].IsSession() {
		s.showChanges(s.rows[at])
	}
}

// menuPlace is where the menu of a tile or a heading opens when a key calls for it.
func (s *Sidebar) menuPlace(o fyne.CanvasObject) image.Point {
	band := s.onScreen(o)
	return image.Pt(band.Min.X+native.Pixels(s.overlay, nameLeft), band.Max.Y)
}

// keepCursorIn moves a cursor whose row is going to the one that takes its place. At first it is on the first tile.
func (s *Sidebar) keepCursorIn(rows []present.Row) {
	if !s.loaded || len(rows) == 0 || present.Index(rows, s.cursor) >= 0 {
		return
	}
	at := present.Index(s.rows, s.cursor)
	if at < 0 {
		at = max(slices.IndexFunc(rows, present.Row.IsSession), 0)
	}
	s.cursor = rows[min(at, len(rows)-1)].ID
}

// unmark leaves no button for Enter to press.
func (s *Sidebar) unmark() {
	for _, t := range s.list.tiles {
		t.drawer.controls.Unmark()
	}
}

// pointAt moves the cursor to a waiting session, if it is given one.
func (s *Sidebar) pointAt(waiting sessions.ID) {
	if waiting != "" && present.Index(s.rows, waiting) < 0 { // it was kept from moving the others
		s.rows = nil
		s.draw()
	}
	s.point(present.Index(s.rows, waiting))
}

// point moves the cursor to a row, if there is one at that index.
func (s *Sidebar) point(index int) {
	if index < 0 || index >= len(s.rows) {
		return
	}
	s.unmark()
	s.cursor = s.rows[index].ID
	s.makeRoom(s.cursor)
	if t := s.list.reveal(s.cursor); t != nil {
		s.showHint(t, t.note)
	} else if h := s.list.headings[s.cursor]; h != nil {
		s.showHint(h, h.note)
	}
}
