package popup

import (
	"image"
	"time"

	"fyne.io/fyne/v2"

	"perch/ui/kit"
	"perch/ui/native"
)

const longestHandover = 150 * time.Millisecond

// Pane is a popup that borrows the keyboard.
type Pane struct {
	overlay native.Overlay
	// fleeting closes the pane when the keyboard goes elsewhere.
	fleeting   bool
	open, left bool
	closed     func()
	handover   kit.Timer
}

// NewPane returns a pane that appears in a panel overlay.
func NewPane(overlay native.Overlay, after kit.After) *Pane {
	p := &Pane{overlay: overlay, handover: kit.Timer{After: after}}
	overlay.Window().SetCloseIntercept(p.Close)
	overlay.Listen(native.Events{Keyboard: func(has bool) {
		if p.left = !has; p.left && (p.fleeting || !p.open) {
			p.hide()
		}
	}})
	return p
}

// Show shows objects, which are already in place, beside a rectangle of the screen.
func (p *Pane) Show(objects []fyne.CanvasObject, size fyne.Size, beside image.Rectangle) {
	p.handover.Stop()
	p.open = true
	fill(p.overlay, objects)
	p.overlay.Show(func() image.Rectangle { return frame(p.overlay, size, beside) })
}

// Borrow takes the keyboard. If the pane then closes with the keyboard still
// its own, it calls closed, which should pass the keyboard on.
func (p *Pane) Borrow(closed func()) {
	p.closed, p.left = closed, false
	p.overlay.TakeKeyboard()
}

// IsOpen reports whether the pane is showing.
func (p *Pane) IsOpen() bool { return p.open }

// Close dismisses the pane. The window goes once the keyboard has moved on:
// if it went first, the window manager would pick a successor of its own.
func (p *Pane) Close() {
	switch {
	case !p.open:
	case p.left:
		p.hide()
	default:
		p.open = false
		p.handover.Start(longestHandover, p.hide)
		p.closed()
	}
}

func (p *Pane) hide() {
	p.open = false
	p.handover.Stop()
	p.overlay.Hide()
}
