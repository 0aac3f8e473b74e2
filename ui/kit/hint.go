package kit

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
)

const hintDelay = 500 * time.Millisecond

// Hinted is a window's content, over which its icon buttons say what they do. An overlay of Fyne's would take the next click.
type Hinted struct {
	widget.BaseWidget
	content fyne.CanvasObject
	back    *Box
	label   *Text
	timer   Timer
}

// WithHints wraps a window's content.
func WithHints(content fyne.CanvasObject) *Hinted {
	h := &Hinted{content: content, back: NewBox(Selected, 5), label: NewText("", Font{Size: TailSize}, Ink)}
	h.back.SetOutline(Idle)
	h.back.Hidden, h.label.Hidden = true, true
	h.ExtendBaseWidget(h)
	return h
}

// hintsOver returns nil for an object in a window that has no hints.
func hintsOver(o fyne.CanvasObject) *Hinted {
	c := fyne.CurrentApp().Driver().CanvasForObject(o)
	if c == nil {
		return nil
	}
	h, _ := c.Content().(*Hinted)
	return h
}

func (h *Hinted) show(about fyne.CanvasObject, text string) {
	const padding, height, space = 8, 24, 4
	h.label.Set(text, Ink)
	at, width := fyne.CurrentApp().Driver().AbsolutePositionForObject(about), h.label.Width()+2*padding
	if at.IsZero() { // it has left the window
		return
	}
	x := float32(int(max(min(at.X+(about.Size().Width-width)/2, h.Size().Width-width-space), space)))
	y := at.Y + about.Size().Height + space
	if y+height > h.Size().Height {
		y = at.Y - height - space
	}
	Put(h.back, x, y, width, height)
	Put(h.label, x+padding, y, width-padding, height)
	SetVisible(h, h.back, true)
	SetVisible(h, h.label, true)
}

func (h *Hinted) hide() {
	h.timer.Stop()
	SetVisible(h, h.back, false)
	SetVisible(h, h.label, false)
}

// CreateRenderer implements fyne.Widget.
func (h *Hinted) CreateRenderer() fyne.WidgetRenderer {
	return &Parts{Of: []fyne.CanvasObject{h.content, h.back, h.label}, Place: h.content.Resize}
}

// MinSize implements fyne.Widget.
func (h *Hinted) MinSize() fyne.Size { return h.content.MinSize() }

// WithHint has the button say what it does while the pointer rests on it, in a window WithHints.
func (b *IconButton) WithHint(text string) *IconButton {
	var hints *Hinted
	b.OnHint = func(show bool) {
		if hints != nil {
			hints.hide()
		}
		hints = hintsOver(b)
		if over := hints; show && over != nil {
			over.timer.Start(hintDelay, func() { over.show(b, text) })
		}
	}
	return b
}

// Tapped implements fyne.Tappable. It takes the hint away first, as the button may go.
func (b *IconButton) Tapped(e *fyne.PointEvent) {
	if hints := hintsOver(b); hints != nil {
		hints.hide()
	}
	b.Click.Tapped(e)
}
