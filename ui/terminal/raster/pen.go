package raster

import (
	"image"
	"image/color"
	"image/draw"
)

// A pen draws the characters that are not taken from a font, each on a mask of one cell.
type pen struct {
	*image.Alpha
	Metrics
}

func newPen(m Metrics) pen { return pen{image.NewAlpha(image.Rect(0, 0, m.Width, m.Height)), m} }

// draw reports whether r is one of the pen's characters.
func (p pen) draw(r rune) bool {
	switch {
	case r >= '─' && r <= '╿':
		p.box(r)
	case r >= '▀' && r <= '▟':
		p.block(r)
	case r >= '⠀' && r <= '⣿':
		p.braille(r)
	case r >= '\uE0B0' && r <= '\uE0BF':
		p.separator(r)
	default:
		return p.symbol(r)
	}
	return true
}

func (p pen) fill(x0, y0, x1, y1 int) { p.tint(image.Rect(x0, y0, x1, y1), 0xFF) }

func (p pen) tint(r image.Rectangle, alpha uint8) {
	draw.Draw(p.Alpha, r, image.NewUniform(color.Alpha{A: alpha}), image.Point{}, draw.Src)
}

// frame draws the edge of r.
func (p pen) frame(r image.Rectangle) {
	p.tint(r, 0xFF)
	p.tint(r.Inset(p.Stroke), 0)
}

// shade adds the points for which inside is true, with smooth edges.
func (p pen) shade(inside func(x, y float64) bool) {
	const samples = 6
	for i := range p.Pix {
		x, y, hits := float64(i%p.Stride), float64(i/p.Stride), 0
		for n := range samples * samples {
			if inside(x+(float64(n%samples)+0.5)/samples, y+(float64(n/samples)+0.5)/samples) {
				hits++
			}
		}
		p.Pix[i] = max(p.Pix[i], uint8(hits*0xFF/(samples*samples)))
	}
}

// placeholder stands for a character that no font has.
func placeholder(m Metrics, box image.Rectangle) *image.Alpha {
	p := pen{image.NewAlpha(box), m}
	p.frame(image.Rect(m.Stroke, m.Height/5, box.Dx()-m.Stroke, m.Baseline))
	return p.Alpha
}
