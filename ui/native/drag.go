package native

import (
	"image"

	"fyne.io/fyne/v2"

	"perch/ui/kit"
)

// Drag is the state of an overlay that is being dragged.
type Drag struct {
	overlay Overlay
	// Offset is from the overlay's corner to the pointer.
	Offset image.Point
	// Moved says that this is a drag, and no longer a click that moved slightly.
	Moved bool
}

// NewDrag takes hold where the overlay was pressed. The pointer itself may have moved on by now.
func NewDrag(o Overlay, pressed fyne.Position) *Drag {
	return &Drag{overlay: o, Offset: image.Pt(Pixels(o, pressed.X), Pixels(o, pressed.Y))}
}

// Follow brings the overlay to the pointer, in the given size, once the pointer has
// moved far enough to count as a drag.
func (g *Drag) Follow(size image.Point) {
	corner := g.overlay.Pointer().Sub(g.Offset)
	slip, slack := corner.Sub(g.overlay.Frame().Min), Pixels(g.overlay, kit.DragSlack)
	g.Moved = g.Moved || !slip.In(image.Rect(-slack, -slack, slack, slack))
	if g.Moved {
		g.overlay.Show(func() image.Rectangle { return image.Rectangle{Min: corner, Max: corner.Add(size)} })
	}
}
