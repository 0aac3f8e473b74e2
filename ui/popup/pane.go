package popup

import (
	"image"
	"time"

	"fyne.io/fyne/v2"

	"perch/ui/kit"
	"perch/ui/native"
)

const longestHandover = 150 * time.Millisecond

// Pane is a popup that has the keyboard while it is open, and closes on losing it.
type Pane struct {
	// OnClosed, if set, is notified when the pane closes, for whatever reason.
	OnClosed func()

	overlay  native.Overlay
	open     bool
	passOn   func()
	handover kit.Timer
}

// NewPane returns a pane that appears in a panel overlay.
func NewPane(overlay native.Overlay, after kit.After) *Pane {
	p := &Pane{overlay: overlay, handover: kit.Timer{After: after}}
	overlay.Window().SetCloseIntercept(p.Close)
	overlay.Listen(native.Events{Keyboard: func(has bool) {
		if !has {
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

// TakeKeyboard takes the keyboard. If the pane then closes with the keyboard still its own, it calls passOn.
func (p *Pane) TakeKeyboard(passOn func()) {
	p.passOn = passOn
	p.overlay.TakeKeyboard()
}

// IsOpen reports whether the pane is showing.
func (p *Pane) IsOpen() bool { return p.open }

// Close dismisses the pane. The window goes once the keyboard has moved on:
// if it went first, the window manager would pick a successor of its own.
func (p *Pane) Close() {
	if p.open {
		p.end()
		p.handover.Start(longestHandover, p.hide)
		p.passOn()
	}
}

func (p *Pane) hide() {
	p.handover.Stop()
	p.overlay.Hide()
	p.end()
}

func (p *Pane) end() {
	wasOpen := p.open
	p.open = false
	if wasOpen && p.OnClosed != nil {
		p.OnClosed()
	}
}
