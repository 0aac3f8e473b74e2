package raster

import (
	"image"
	"math"
)

// symbol draws the signs of Claude Code that fonts lack or show as emoji, and the
// scan lines and prompt separators that must touch their neighbours.
func (p pen) symbol(r rune) bool {
	w, h, stroke := float64(p.Width), float64(p.Height), float64(p.Stroke)
	// Signs fill a square that sits on the baseline, about as high as a small letter.
	side := p.Width - p.Width/8
	square := image.Rect(0, p.Baseline-side, side, p.Baseline).Sub(image.Pt(0, p.Stroke))
	radius := float64(side) / 2
	inSquare := func(inside func(x, y float64) bool) {
		p.shade(func(x, y float64) bool { return inside(x-radius, y-float64(square.Min.Y)-radius) })
	}

	switch r {
	case '⏺', '●', '◯', '○', '◐', '◑', '◒', '◓':
		inSquare(func(x, y float64) bool {
			solid := r == '⏺' || r == '●' || r == '◐' && x < 0 || r == '◑' && x > 0 || r == '◒' && y > 0 || r == '◓' && y < 0
			d := math.Hypot(x, y)
			return d <= radius+0.1 && (solid || d >= radius-stroke)
		})
	case '⏵':
		inSquare(func(x, y float64) bool { return x >= stroke-radius && math.Abs(y) <= (radius-x)*0.6 })
	case '⏴':
		inSquare(func(x, y float64) bool { return x <= radius-stroke && math.Abs(y) <= (radius+x)*0.6 })
	case '⏹':
		p.tint(square, 0xFF)
	case '⏸':
		bar := max(side/3, 1)
		p.fill(p.Stroke, square.Min.Y, p.Stroke+bar, square.Max.Y)
		p.fill(side-bar, square.Min.Y, side, square.Max.Y)
	case '⧉':
		shift := image.Pt(2*p.Stroke, -2*p.Stroke)
		front := image.Rect(0, square.Min.Y-shift.Y, side-shift.X, square.Max.Y)
		p.frame(front.Add(shift))
		p.frame(front)
	case '⎿':
		x0, x1 := centred(p.Width, p.Stroke)
		p.fill(x0, 0, x1, p.Baseline)
		p.fill(x0, p.Baseline-p.Stroke, p.Width, p.Baseline)
	case '⎺', '⎻', '⎼', '⎽':
		y := (p.Height - p.Stroke) * [...]int{0, 1, 3, 4}[r-'⎺'] / 4
		p.fill(0, y, p.Width, y+p.Stroke)
	case '\uE0B0', '\uE0B1', '\uE0B2', '\uE0B3': // Powerline: right then left, solid then thin
		p.shade(func(x, y float64) bool {
			if r >= '\uE0B2' {
				x = w - x
			}
			depth := w*(1-math.Abs(2*y/h-1)) - x
			return depth >= 0 && (r%2 == 0 || depth <= 1.5*stroke)
		})
	default:
		return false
	}
	return true
}
