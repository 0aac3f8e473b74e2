package browser

import (
	"image"
	"runtime"
)

// Sizes in the browser's units.
const (
	minWidth  = 540
	maxWidth  = 1200
	minHeight = 600
	gap       = 8
	// cascade leaves the top of each of a session's windows showing above the next.
	cascade = 64
)

// beside returns the frame of a session's nth window: on the side of its terminal that has more
// room, and over as little of it as the screen allows. With no terminal it goes in the middle, clear of a docked sidebar.
func beside(terminal image.Rectangle, screens []screen, nth int) image.Rectangle {
	if terminal.Empty() {
		return centred(screens, nth)
	}
	// With no screen to go by, there is taken to be room on the right.
	area := image.Rect(terminal.Min.X, terminal.Min.Y, terminal.Max.X+gap+minWidth, terminal.Max.Y+minHeight)
	for _, s := range screens {
		scaled, usable := s.inUnits(terminal), image.Rect(s.Left, s.Top, s.Left+s.Width, s.Top+s.Height)
		if scaled.Min.Add(scaled.Max).Div(2).In(usable) {
			terminal, area = scaled, usable
			break
		}
	}
	left, right := terminal.Min.X-gap-area.Min.X, area.Max.X-gap-terminal.Max.X
	width := min(max(left, right, minWidth), maxWidth, area.Dx())
	height := min(max(terminal.Dy(), minHeight), area.Dy())
	x := min(terminal.Max.X+gap, area.Max.X-width)
	if left > right {
		x = max(terminal.Min.X-gap-width, area.Min.X)
	}
	y := max(min(terminal.Min.Y, area.Max.Y-height), area.Min.Y)
	return image.Rect(x, y+min(nth*cascade, height/2), x+width, y+height)
}

// centred is empty with no screen to go by.
func centred(screens []screen, nth int) image.Rectangle {
	if len(screens) == 0 {
		return image.Rectangle{}
	}
	s := screens[0]
	side, top := (s.Width-min(max(s.Width*3/5, minWidth), maxWidth))/2, s.Height/10
	return image.Rect(s.Left+side, s.Top+top+min(nth*cascade, s.Height/3), s.Left+s.Width-side, s.Top+s.Height-top)
}

func (s screen) inUnits(pixels image.Rectangle) image.Rectangle {
	if s.Scale <= 0 || runtime.GOOS == "darwin" { // where windows are placed in points already
		return pixels
	}
	scale := func(n int) int { return int(float64(n) / s.Scale) }
	return image.Rect(scale(pixels.Min.X), scale(pixels.Min.Y), scale(pixels.Max.X), scale(pixels.Max.Y))
}
