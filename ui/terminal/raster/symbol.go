package raster

import (
	"image"
	"math"
)

// symbol draws the signs of Claude Code that fonts lack or show as emoji, and the
// scan lines that must touch their neighbours.
func (p pen) symbol(r rune) bool {
	stroke := float64(p.Stroke)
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
	case '⬝':
		p.tint(square.Inset(side/3), 0xFF)
	case '⬞':
		p.frame(square.Inset(side / 4))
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
	default:
		return false
	}
	return true
}

// separator draws Powerline's, from U+E0B0: arrows, half circles, then slopes that are solid below and above.
// Each shape comes four times: solid and thin, then the same mirrored.
func (p pen) separator(r rune) {
	const arrow, halfCircle, lowerSlope = 0, 1, 2
	w, h, stroke := float64(p.Width), float64(p.Height), float64(p.Stroke)
	shape, thin, mirrored := (r-'\uE0B0')/4, r&1 != 0, r&2 != 0
	p.shade(func(x, y float64) bool {
		if mirrored {
			x = w - x
		}
		var depth float64 // how far inside the shape
		switch down := y / h; shape {
		case arrow:
			depth = w*(1-math.Abs(2*down-1)) - x
		case halfCircle:
			depth = w * (1 - math.Hypot(x/w, 2*down-1))
		case lowerSlope:
			depth = w*down - x
		default:
			depth = w*(1-down) - x
		}
		return depth >= 0 && (!thin || depth <= 1.5*stroke)
	})
}
