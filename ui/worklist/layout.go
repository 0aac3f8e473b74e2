package worklist

import (
	"fyne.io/fyne/v2"

	"perch/ui/kit"
)

const (
	// Gap is the space around a screen's parts.
	Gap float32 = 10
	// FooterHeight is that of the strip which has the hints.
	FooterHeight float32 = 44
	// SideBySide is the least width at which a Reader leaves room for a list.
	SideBySide float32 = 760
)

var detailFont = kit.Font{Size: kit.TailSize}

// NewHints returns the text for Keys.Hints.
func NewHints() *kit.Text { return kit.NewText("", kit.Font{Size: kit.ChipSize}, kit.Muted) }

// PlaceFooter puts the hints from left onward, and the age of what was read in the corner.
func PlaceFooter(size fyne.Size, left float32, hints *kit.Text, age *kit.Segment) {
	top, right := size.Height-FooterHeight, size.Width-age.Width()-Gap
	kit.Put(hints, left, top, max(right-left, 0), FooterHeight)
	kit.Put(age, right, top+(FooterHeight-kit.ButtonHeight)/2, age.Width(), kit.ButtonHeight)
}

// OnCanvas is an object's position in its window.
func OnCanvas(o fyne.CanvasObject) fyne.Position {
	return fyne.CurrentApp().Driver().AbsolutePositionForObject(o)
}

// Under is where an object's menu opens.
func Under(o fyne.CanvasObject) fyne.Position { return OnCanvas(o).AddXY(0, o.Size().Height+4) }
