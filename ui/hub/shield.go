package hub

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"perch/ui/kit"
)

// A shield lies behind a bar. Fyne would give the mouse to the part of a tile that has scrolled out of sight there.
type shield struct{ widget.BaseWidget }

func newShield() *shield {
	s := &shield{}
	s.ExtendBaseWidget(s)
	return s
}

func (*shield) MouseDown(*desktop.MouseEvent) {}
func (*shield) MouseUp(*desktop.MouseEvent)   {}

func (*shield) CreateRenderer() fyne.WidgetRenderer { return &kit.Parts{Place: func(fyne.Size) {}} }
