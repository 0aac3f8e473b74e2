package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
)

// Parts is the renderer of a widget that is made of other widgets and places them itself.
type Parts struct {
	Of []fyne.CanvasObject
	// Place positions the parts within a size.
	Place func(fyne.Size)
	Min   fyne.Size
}

// Layout implements fyne.WidgetRenderer.
func (p *Parts) Layout(size fyne.Size) { p.Place(size) }

// MinSize implements fyne.WidgetRenderer.
func (p *Parts) MinSize() fyne.Size { return p.Min }

// Objects implements fyne.WidgetRenderer.
func (p *Parts) Objects() []fyne.CanvasObject { return p.Of }

// Refresh implements fyne.WidgetRenderer.
func (p *Parts) Refresh() {
	for _, part := range p.Of {
		part.Refresh()
	}
}

// Destroy implements fyne.WidgetRenderer.
func (*Parts) Destroy() {}

// Panel returns a container whose objects are placed by a function.
func Panel(place func(fyne.Size), objects ...fyne.CanvasObject) *fyne.Container {
	return &fyne.Container{Layout: placer(place), Objects: objects}
}

type placer func(fyne.Size)

func (p placer) Layout(_ []fyne.CanvasObject, size fyne.Size) { p(size) }
func (placer) MinSize([]fyne.CanvasObject) fyne.Size          { return fyne.Size{} }

// Put moves and sizes an object.
func Put(o fyne.CanvasObject, x, y, width, height float32) {
	if pos := fyne.NewPos(x, y); o.Position() != pos {
		o.Move(pos)
	}
	o.Resize(fyne.NewSize(max(width, 0), max(height, 0)))
}

// SetVisible shows or hides a part of parent. Fyne does not know the window of a
// part that was never drawn, so it is the parent that asks for the repaint.
func SetVisible(parent, part fyne.CanvasObject, visible bool) {
	if part.Visible() == visible {
		return
	}
	if visible {
		part.Show()
	} else {
		part.Hide()
	}
	canvas.Refresh(parent)
}

// leaf renders a widget that is one canvas object, which paint brings up to date.
type leaf struct {
	objects []fyne.CanvasObject
	paint   func()
}

func newLeaf(object fyne.CanvasObject, paint func()) *leaf {
	paint()
	return &leaf{[]fyne.CanvasObject{object}, paint}
}

func (l *leaf) Layout(size fyne.Size)        { l.objects[0].Resize(size) }
func (l *leaf) MinSize() fyne.Size           { return fyne.Size{} }
func (l *leaf) Objects() []fyne.CanvasObject { return l.objects }
func (l *leaf) Destroy()                     {}

func (l *leaf) Refresh() {
	l.paint()
	l.objects[0].Refresh()
}

// ScrollTo scrolls by as little as it takes to bring a band of the content into view.
func ScrollTo(s *container.Scroll, top, height float32) {
	if offset := max(min(max(s.Offset.Y, top+height-s.Size().Height), top), 0); offset != s.Offset.Y {
		s.ScrollToOffset(fyne.NewPos(0, offset))
	}
}

// SetTitle changes a window's title, and spares the desktop a change that is none.
func SetTitle(w fyne.Window, title string) {
	if w.Title() != title {
		w.SetTitle(title)
	}
}
