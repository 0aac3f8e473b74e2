package native

import (
	"image"

	"fyne.io/fyne/v2"

	"perch/ui/kit"
)

// Grip is the pointer's hold on an overlay that it drags.
type Grip struct {
	overlay Overlay
	// Offset is from the overlay's corner to the pointer.
	Offset image.Point
	// Moved says that this is a drag, and no longer an unsteady click.
	Moved bool
}

// NewGrip takes hold where the overlay was pressed. The pointer itself may have moved on by now.
func NewGrip(o Overlay, pressed fyne.Position) *Grip {
	return &Grip{overlay: o, Offset: image.Pt(Pixels(o, pressed.X), Pixels(o, pressed.Y))}
}

// Follow brings the overlay to the pointer, in the given size, once that has left the slack.
func (g *Grip) Follow(size image.Point) {
	corner := g.overlay.Pointer().Sub(g.Offset)
	slip, slack := corner.Sub(g.overlay.Frame().Min), Pixels(g.overlay, kit.DragSlack)
	if g.Moved = g.Moved || !slip.In(image.Rect(-slack, -slack, slack, slack)); g.Moved {
		g.overlay.Show(func() image.Rectangle { return image.Rectangle{Min: corner, Max: corner.Add(size)} })
	}
}
