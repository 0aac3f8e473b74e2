package terminal

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"perch/ui/kit"
)

// A cover takes the mouse from a part of a tile, so that choosing a
// tile can never choose an option in the program under the pointer.
type cover struct {
	widget.BaseWidget
	kit.Hover
	tile    *Tile
	pressed time.Time
}

func newCover(t *Tile) *cover {
	c := &cover{tile: t}
	c.OnHover = func(bool) {}
	c.ExtendBaseWidget(c)
	return c
}

// MouseDown counts clicks itself, as Fyne holds the first back until no second can follow.
func (c *cover) MouseDown(e *desktop.MouseEvent) {
	c.tile.TakeKeyboard()
	switch {
	case e.Button == desktop.MouseButtonSecondary:
		c.tile.pane.showMenu()
	case e.Button != desktop.MouseButtonPrimary:
	case time.Since(c.pressed) < multiClickTime:
		c.pressed = time.Time{}
		c.tile.deck.Expand(c.tile.id)
	default:
		c.pressed = time.Now()
	}
}

func (c *cover) Scrolled(e *fyne.ScrollEvent) { c.tile.deck.Scrolled(e) }

func (*cover) MouseUp(*desktop.MouseEvent) {}
func (*cover) Dragged(*fyne.DragEvent)     {}
func (*cover) DragEnd()                    {}
func (*cover) Cursor() desktop.Cursor      { return desktop.DefaultCursor }

func (*cover) CreateRenderer() fyne.WidgetRenderer { return &kit.Parts{Place: func(fyne.Size) {}} }
