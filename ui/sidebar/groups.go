package sidebar

import (
	"image"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"perch/ui/kit"
	"perch/ui/popup"
	"perch/ui/present"
)

// roomyRows is how many rows with chips a 900 px screen holds without drawing them closer.
const roomyRows = 12

// SetWorkspaces groups the tiles.
func (s *Sidebar) SetWorkspaces(workspaces present.Workspaces) {
	s.workspaces = workspaces
	s.draw()
}

// arrangeRows returns the rows to show. While held, those that are showing keep their places.
func (s *Sidebar) arrangeRows(rows, outside []present.Row, held bool) []present.Row {
	rows = append(s.workspaces.Group(rows, s.home), outside...)
	for i, row := range rows {
		if t := s.list.tiles[row.ID]; t != nil && t.drawer.reply != nil { // what was typed would go with the tile
			rows[i].Collapsed = false
		}
	}
	if held {
		rows = present.KeepPositions(s.rows, rows, s.list.fixedRows())
		return slices.DeleteFunc(rows, func(r present.Row) bool { return r.Gone && r.ID == s.dismissed })
	}
	rows = present.WithoutCollapsed(rows)
	s.crowded = len(s.workspaces.List) > 0 && len(rows) > roomyRows
	return rows
}

func (s *Sidebar) collapse(heading present.Row, collapsed bool) {
	s.cursor = heading.ID
	if isWorkspace(heading) && heading.Heading.Collapsed != collapsed {
		s.commands.CollapseWorkspace(heading.Group, collapsed)
	}
}

func (s *Sidebar) typedOnHeading(key fyne.KeyName, row present.Row) {
	if !isWorkspace(row) {
		return
	}
	switch key {
	case fyne.KeyReturn, fyne.KeyEnter, fyne.KeySpace:
		s.collapse(row, !row.Heading.Collapsed)
	case fyne.KeyLeft, fyne.KeyRight:
		s.collapse(row, key == fyne.KeyLeft)
	case fyne.KeyF2:
		s.commands.EditWorkspace(row.Group)
	case fyne.KeyDelete:
		s.commands.RemoveWorkspace(row.Group)
	case desktop.KeyMenu, fyne.KeyM:
		s.list.reveal(row.ID)
		s.openHeadingMenu(row, s.menuPlace(s.list.headings[row.ID]))
	}
}

func (s *Sidebar) openHeadingMenu(row present.Row, at image.Point) {
	if !isWorkspace(row) {
		s.openMenu(s.sidebarItems(), at)
		return
	}
	s.cursor = row.ID
	toggle := "Collapse"
	if row.Heading.Collapsed {
		toggle = "Expand"
	}
	s.openMenu([]popup.Item{
		{Label: "New session here…", Keys: kit.ChordLabel("N"), Run: func() { s.commands.NewSessionIn(row.Group) }},
		{Label: toggle, Keys: "Enter", Run: func() { s.collapse(row, !row.Heading.Collapsed) }},
		{Label: "Worktrees…", Run: func() { s.commands.ShowWorktrees(row.Group) }},
		{Label: "Edit workspace…", Keys: "F2", Separator: true, Run: func() { s.commands.EditWorkspace(row.Group) }},
		{Label: "Remove workspace…", Keys: "Delete", Run: func() { s.commands.RemoveWorkspace(row.Group) }},
	}, at)
}

// newSessionAtCursor offers the workspace that the keyboard is in.
func (s *Sidebar) newSessionAtCursor() {
	if i := present.Index(s.rows, s.cursor); i >= 0 && isWorkspace(s.rows[i]) {
		s.commands.NewSessionIn(s.rows[i].Group)
	} else {
		s.commands.NewSession()
	}
}
