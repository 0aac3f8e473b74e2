package preferences

import (
	"strings"

	"fyne.io/fyne/v2"

	"perch/internal/base/plain"
	"perch/ui/kit"
)

// Advice is something to know of a setting in force that is no fault, perhaps with a command to copy.
type Advice struct{ Text, Command string }

func (a Advice) Error() string { return strings.TrimSpace(a.Text + " " + a.Command) }

// adviceView shows it under a row, across the whole width.
type adviceView struct {
	panel         *fyne.Container
	shown         Advice
	width, height float32
}

// set reports whether anything changed.
func (v *adviceView) set(advice Advice, width float32) bool {
	const gap = 8
	if advice == v.shown && width == v.width {
		return false
	}
	column := kit.Column{X: inset, Width: max(width-2*inset, 100)}
	column.Add(plain.Line(advice.Text, maxErrorLength), kit.Font{Size: kit.TailSize}, kit.Muted, gap)
	if advice.Command != "" {
		column.Add(advice.Command, kit.Font{Size: kit.TailSize, Mono: true}, kit.Ink, gap)
		column.AddButtons(gap, kit.NewButton("Copy", func() { fyne.CurrentApp().Clipboard().SetContent(advice.Command) }))
	}
	v.shown, v.width, v.height, v.panel.Objects = advice, width, column.Y, column.Objects
	return true
}
