package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
)

// Scroller scrolls, up and down, objects that its owner places.
type Scroller struct {
	*container.Scroll
	Area   *fyne.Container
	height float32
}

// NewScroller returns an empty Scroller.
func NewScroller() *Scroller {
	s := &Scroller{}
	s.Area = &fyne.Container{Layout: fixedHeight{&s.height}}
	s.Scroll = container.NewVScroll(s.Area)
	return s
}

// SetHeight says how far down the objects reach.
func (s *Scroller) SetHeight(height float32) {
	if s.height != height {
		s.height = height
		s.Offset.Y = max(min(s.Offset.Y, height-s.Size().Height), 0)
		s.Refresh()
	}
}

type fixedHeight struct{ height *float32 }

func (fixedHeight) Layout([]fyne.CanvasObject, fyne.Size)   {}
func (t fixedHeight) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.NewSize(0, *t.height) }
