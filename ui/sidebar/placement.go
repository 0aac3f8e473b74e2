package sidebar

import (
	"image"

	"fyne.io/fyne/v2"

	"perch/internal/feature/settings"
	"perch/ui/native"
)

const (
	fullWidth   = 300
	foldedWidth = 30
	// dockReach is how near to an edge the sidebar must be dropped to dock there.
	dockReach = 24
)

// Place puts the window where its settings say. Call it when the screens change.
func (s *Sidebar) Place() {
	if !s.visible() {
		s.menu.Close()
		s.review.Close()
		s.overlay.Hide()
		s.hasPointer = false
		return
	}
	if s.dragging != nil && s.dragging.Moved {
		return
	}
	s.overlay.Show(s.frame)
	edge := native.NoEdge
	switch s.layout.Dock {
	case settings.DockLeft:
		edge = native.LeftEdge
	case settings.DockRight:
		edge = native.RightEdge
	}
	s.overlay.Reserve(edge)
	s.list.place()
}

func (s *Sidebar) frame() image.Rectangle {
	corner := image.Pt(s.layout.X, s.layout.Y)
	area, size := s.overlay.WorkArea(corner), s.floatingSize()
	switch s.layout.Dock {
	case settings.DockLeft:
		area.Max.X = area.Min.X + size.X
		return area
	case settings.DockRight:
		area.Min.X = area.Max.X - size.X
		return area
	}
	// A growing list scrolls rather than push the top of the window up.
	size.Y = min(size.Y, max(area.Max.Y-corner.Y, native.Pixels(s.overlay, welcomeHeight)), area.Dy())
	return native.Within(image.Rectangle{Min: corner, Max: corner.Add(size)}, area)
}

// Beside returns the part of the screen that the sidebar leaves free, on its wider side.
func (s *Sidebar) Beside() image.Rectangle {
	area := s.overlay.WorkArea(image.Pt(s.layout.X, s.layout.Y))
	if !s.visible() {
		return area
	}
	frame := s.overlay.Frame()
	if frame.Min.X-area.Min.X > area.Max.X-frame.Max.X {
		area.Max.X = frame.Min.X
	} else {
		area.Min.X = frame.Max.X
	}
	return area
}

func (s *Sidebar) floatingSize() image.Point {
	width := float32(fullWidth)
	if s.layout.Folded {
		width = foldedWidth
	}
	return image.Pt(native.Pixels(s.overlay, width), native.Pixels(s.overlay, s.contentHeight()))
}

func (s *Sidebar) grab(at fyne.Position) { s.dragging = native.NewDrag(s.overlay, at) }

func (s *Sidebar) drag(at fyne.Position) {
	if s.dragging == nil {
		s.grab(at)
	}
	size := s.overlay.Frame().Size()
	s.dragging.Follow(image.Pt(size.X, min(size.Y, s.floatingSize().Y)))
	if s.dragging.Moved {
		s.hideHint()
		s.menu.Close()
		s.list.resetClickGuards()
	}
}

func (s *Sidebar) drop() {
	grip := s.dragging
	s.dragging = nil
	if grip == nil || !grip.Moved {
		return
	}
	frame := s.overlay.Frame()
	area := s.overlay.WorkArea(frame.Min.Add(grip.Offset))
	reach := native.Pixels(s.overlay, dockReach)
	dock := settings.Floating
	switch {
	case frame.Min.X < area.Min.X+reach:
		dock = settings.DockLeft
	case frame.Max.X > area.Max.X-reach:
		dock = settings.DockRight
	}
	frame.Max.Y = frame.Min.Y + native.Pixels(s.overlay, s.header.height())
	corner := native.Within(frame, area).Min
	s.change(func(l *settings.Sidebar) { l.Dock, l.X, l.Y = dock, corner.X, corner.Y })
	s.Place() // also when it was dropped where it came from
}

// onScreen is the band of the screen that an object lies in, across the whole sidebar.
func (s *Sidebar) onScreen(o fyne.CanvasObject) image.Rectangle {
	band := s.overlay.Frame()
	band.Min.Y += native.Pixels(s.overlay, fyne.CurrentApp().Driver().AbsolutePositionForObject(o).Y)
	band.Max.Y = band.Min.Y + native.Pixels(s.overlay, o.Size().Height)
	return band
}
