package sidebar

import (
	"image"

	"perch/internal/feature/settings"
	"perch/ui/kit"
	"perch/ui/palette"
	"perch/ui/popup"
	"perch/ui/present"
)

func (s *Sidebar) openMenu(items []popup.Item, at image.Point) {
	s.hideHint()
	back := s.keyboardBack()
	s.menu.Open(items, at, func() {
		s.list.resetClickGuards() // the second half of a double click would land on what the menu covered
		back()
	})
}

// keyboardBack returns the function that gives the keyboard to whoever has it now.
func (s *Sidebar) keyboardBack() func() {
	if s.hasKeyboard {
		return s.overlay.TakeKeyboard
	}
	return s.overlay.ReturnKeyboard
}

func (s *Sidebar) openSidebarMenu() {
	band := s.onScreen(s.header.fold)
	s.openMenu(s.sidebarItems(), band.Max.Sub(image.Pt(band.Dy(), 0)))
}

func (s *Sidebar) sidebarItems() []popup.Item {
	dock := func(label string, at settings.Dock) popup.Item {
		return popup.Item{Label: label, Checked: s.layout.Dock == at, Separator: at == settings.DockLeft, Run: func() {
			s.change(func(l *settings.Sidebar) { l.Dock = at })
		}}
	}
	items := []popup.Item{{Label: "New session…", Keys: kit.ChordLabel("N"), Run: s.commands.NewSession}}
	items = appendCommands(items, s.app.Reopenings(s.commands), false)
	items = append(items, []popup.Item{
		{Label: "Add workspace…", Run: s.commands.AddWorkspace},
		{Label: "Add machine…", Run: s.commands.AddMachine},
		{Label: "Search…", Keys: kit.ChordLabel(palette.OpenKey), Separator: true, Run: s.commands.ShowPalette},
		{Label: "Open the hub", Keys: kit.ChordLabel(palette.HubKey), Run: s.commands.ShowHub},
		{Label: "Sign in to a site…", Run: s.commands.SignIn},
		{Label: "Settings…", Keys: kit.ChordLabel(palette.SettingsKey), Run: s.commands.ShowSettings},
	}...)
	items = appendCommands(items, s.footer.commands(), true)
	items = appendCommands(items, s.app.Commands(s.commands), true)
	pill := s.app.Pill
	items = append(items, popup.Item{Label: "View", Separator: true, Items: []popup.Item{
		{Label: "Show the pill", Checked: pill, Run: func() { s.commands.ShowPill(!pill) }},
		{Label: "Compact tiles", Checked: s.layout.Compact, Run: func() {
			s.change(func(l *settings.Sidebar) { l.Compact = !l.Compact })
		}},
		{Label: "Fold to a strip", Checked: s.layout.Folded, Run: s.toggleFolded},
		dock("Dock left", settings.DockLeft),
		dock("Dock right", settings.DockRight),
		dock("Float", settings.Floating),
	}})
	if s.hasTray {
		items = append(items, popup.Item{Label: "Hide sidebar", Run: s.hide})
	}
	return append(items, popup.Item{Label: "Quit Perch", Keys: kit.ChordLabel("Q"), Run: s.commands.Quit})
}

// appendCommands adds those that can be run, under a rule if they stand apart.
func appendCommands(items []popup.Item, commands []present.Command, apart bool) []popup.Item {
	for _, c := range commands {
		if c.Run != nil {
			items, apart = append(items, popup.Item{Label: c.Label, Checked: c.On, Separator: apart, Run: c.Run}), false
		}
	}
	return items
}

func (s *Sidebar) openTileMenu(row present.Row, at image.Point) {
	if row.Gone {
		return
	}
	s.cursor = row.ID
	if row.Outside != nil {
		s.openOutsideMenu(row, at)
		return
	}
	byKeyboard := s.hasKeyboard
	items := []popup.Item{
		{Label: "Open terminal", Keys: "Enter", Run: func() { s.open(row) }},
		{Label: "Rename", Keys: "F2", Run: func() { s.beginRename(row, byKeyboard) }},
	}
	if row.CanReply {
		items = append(items, popup.Item{Label: "Reply…", Keys: kit.ChordLabel("R"), Run: func() { s.beginReply(row.ID, byKeyboard) }})
	}
	if row.Asleep {
		items[0].Label = "Wake and open"
	}
	var closing []popup.Item
	for _, c := range s.sessionTable(row.ID).Enabled() {
		if c.Keys() == kit.ChordLabel(palette.CloseKey) {
			closing = append(closing, popup.Item{Label: c.Label, Keys: "Delete", Separator: true, Run: func() { s.close(row.ID, byKeyboard) }})
		} else {
			items = append(items, popup.Item{Label: c.Label, Keys: c.Keys(), Separator: c.BeginsGroup, Run: c.Run})
		}
	}
	items = append(items, linksOf(row).Items(s.commands)...)
	items = append(items,
		popup.Item{Label: "Move up", Keys: kit.ChordLabel("Up"), Separator: true, Run: func() { s.moveByOne(row.ID, -1) }},
		popup.Item{Label: "Move down", Keys: kit.ChordLabel("Down"), Run: func() { s.moveByOne(row.ID, 1) }},
	)
	s.openMenu(append(items, closing...), at)
}

func (s *Sidebar) showChanges(row present.Row) {
	s.commands.ShowChanges(row.ID, present.ChangesSince(row.Stats))
}

func (s *Sidebar) toggleFolded() { s.change(func(l *settings.Sidebar) { l.Folded = !l.Folded }) }

func (s *Sidebar) open(row present.Row) {
	if row.Gone {
		return
	}
	s.cursor = row.ID
	if row.Outside != nil {
		s.takeOver(row)
	} else {
		s.commands.Open(row.ID)
	}
}
