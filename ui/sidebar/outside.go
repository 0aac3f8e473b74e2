package sidebar

import (
	"image"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"perch/internal/base/procid"
	"perch/internal/service"
	"perch/ui/kit"
	"perch/ui/popup"
	"perch/ui/present"
)

// OutsideCommands are what the sidebar asks about sessions in other terminals.
type OutsideCommands interface {
	// TakeOver asks the user first.
	TakeOver(service.OutsideSession)
	CancelTakeOver(procid.ID)
	HideOutside()
}

func (s *Sidebar) takeOver(row present.Row) {
	if !row.Outside.Adopting {
		s.commands.TakeOver(*row.Outside)
	}
}

func (s *Sidebar) typedOnOutside(key fyne.KeyName, row present.Row) {
	switch {
	case kit.IsEnter(key), key == fyne.KeySpace:
		s.takeOver(row)
	case key == desktop.KeyMenu, key == fyne.KeyM:
		if t := s.list.reveal(row.ID); t != nil {
			s.openOutsideMenu(row, s.menuPlace(t))
		}
	}
}

func (s *Sidebar) openOutsideMenu(row present.Row, at image.Point) {
	first := popup.Item{Label: "Take over…", Keys: "Enter", Run: func() { s.takeOver(row) }}
	if row.Outside.Adopting {
		first = popup.Item{Label: "Cancel the take-over", Run: func() { s.commands.CancelTakeOver(row.Outside.Process) }}
	}
	s.openMenu([]popup.Item{first, {Label: "Hide sessions in other terminals", Separator: true, Run: s.commands.HideOutside}}, at)
}

// adoptingOf returns the process that a row waits to take over, or the zero one.
func adoptingOf(row present.Row) procid.ID {
	if row.Outside == nil || !row.Outside.Adopting {
		return procid.ID{}
	}
	return row.Outside.Process
}

func (d *drawer) addTakeOver(column *kit.Column) {
	if d.adopting == (procid.ID{}) {
		return
	}
	column.Add("Perch takes it over once it is at rest.", chipFont(), kit.Muted, 5)
	column.AddButtons(tileInset, d.button("Cancel", func() { d.sidebar.commands.CancelTakeOver(d.adopting) }))
}
