package raster

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"
)

// Cell is one column of a row, with every colour decided.
type Cell struct {
	Text
	Style Style
	Lines Lines
	// The colours are opaque. LineInk is that of the underline.
	Ink, Paper, LineInk color.RGBA
}

// Lines is the set of lines drawn over a cell.
type Lines uint16

// The lines of text attributes, and of cursors that are not a solid block.
const (
	Underline Lines = 1 << iota
	DoubleUnderline
	CurlyUnderline
	DottedUnderline
	DashedUnderline
	Strike
	Overline
	BarCursor
	UnderlineCursor
	HollowCursor
)

// Paint draws cells on dst, which it resizes to fit them with no gaps between its lines.
// They are in the order that they are seen in: see [Reorder].
func (s *Set) Paint(dst *image.RGBA, cells []Cell) {
	dst.Rect = image.Rect(0, 0, len(cells)*s.Width, s.Height)
	dst.Stride = 4 * dst.Rect.Dx()
	dst.Pix = slices.Grow(dst.Pix[:0], dst.Stride*s.Height)[:dst.Stride*s.Height]

	// All paper goes down first, because a glyph may lean into the next cell.
	for i := range cells {
		paper := cells[i].Paper
		for p := dst.Pix[4*i*s.Width:][:4*s.Width]; len(p) >= 4; p = p[4:] {
			p[0], p[1], p[2], p[3] = paper.R, paper.G, paper.B, 0xFF
		}
	}
	for y := 1; y < s.Height; y++ {
		copy(dst.Pix[y*dst.Stride:], dst.Pix[:dst.Stride])
	}
	for i := 0; i < len(cells); {
		n, corner := wordLength(cells[i:]), image.Pt(i*s.Width, 0)
		if n > 1 {
			s.paintWord(dst, cells[i:i+n], corner)
		} else if c := &cells[i]; c.Rune > ' ' || c.Cluster != "" {
			s.paintGlyph(dst, c, corner)
		}
		for end := i + n; i < end; i++ {
			if cells[i].Lines != 0 {
				s.paintLines(dst, &cells[i], i*s.Width)
			}
		}
	}
}

func (s *Set) paintGlyph(dst *image.RGBA, c *Cell, corner image.Point) {
	switch p := s.picture(key{text: c.Text, style: c.Style}); {
	case p == nil:
	case p.mask != nil:
		stamp(dst, p.mask, corner, c.Ink)
	default:
		draw.Draw(dst, p.colour.Rect.Add(corner), p.colour, image.Point{}, draw.Over)
	}
}

// stamp is draw.DrawMask for opaque ink on opaque paper, which is most of a row's cost.
func stamp(dst *image.RGBA, mask *image.Alpha, at image.Point, ink color.RGBA) {
	r := mask.Rect.Add(at).Intersect(dst.Rect)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		out := dst.Pix[dst.PixOffset(r.Min.X, y):]
		for x, a := range mask.Pix[mask.PixOffset(r.Min.X-at.X, y-at.Y):][:r.Dx()] {
			if a != 0 {
				p := out[4*x : 4*x+3]
				p[0], p[1], p[2] = mix(p[0], ink.R, a), mix(p[1], ink.G, a), mix(p[2], ink.B, a)
			}
		}
	}
}

func mix(from, to, amount uint8) uint8 {
	return uint8((uint32(from)*uint32(0xFF-amount) + uint32(to)*uint32(amount)) / 0xFF)
}

// Blend returns the colour that lies amount/255 of the way between two opaque ones.
func Blend(from, to color.RGBA, amount uint8) color.RGBA {
	return color.RGBA{mix(from.R, to.R, amount), mix(from.G, to.G, amount), mix(from.B, to.B, amount), 0xFF}
}

func (s *Set) paintLines(dst *image.RGBA, c *Cell, left int) {
	t, right := s.Stroke, left+s.Width
	fill := func(line Lines, ink color.RGBA, x0, y0, x1, y1 int) {
		if c.Lines&line == 0 {
			return
		}
		for y := y0; y < y1; y++ {
			for x := x0; x < x1; x++ {
				dst.SetRGBA(x, y, ink)
			}
		}
	}
	under := min(s.Baseline+t, s.Height-3*t)
	fill(Underline|DoubleUnderline, c.LineInk, left, under, right, under+t)
	fill(DoubleUnderline, c.LineInk, left, under+2*t, right, under+3*t)
	fill(DashedUnderline, c.LineInk, left, under, right-s.Width/3, under+t)
	for x := left; x < right && c.Lines&(DottedUnderline|CurlyUnderline) != 0; x++ {
		if x/t%2 == 0 {
			fill(DottedUnderline, c.LineInk, x, under, x+1, under+t)
		}
		y := under + round(float64(t)*(1+math.Sin(2*math.Pi*float64(x)/float64(s.Width))))
		fill(CurlyUnderline, c.LineInk, x, y, x+1, y+t)
	}
	middle := s.Baseline - round(s.size*0.3)
	fill(Strike, c.Ink, left, middle, right, middle+t)
	fill(Overline, c.Ink, left, 0, right, t)
	fill(BarCursor, c.LineInk, left, 0, left+2*t, s.Height)
	fill(UnderlineCursor, c.LineInk, left, s.Height-2*t, right, s.Height)

	if c.Wide {
		right += s.Width
	}
	fill(HollowCursor, c.LineInk, left, 0, right, t)
	fill(HollowCursor, c.LineInk, left, s.Height-t, right, s.Height)
	fill(HollowCursor, c.LineInk, left, 0, left+t, s.Height)
	fill(HollowCursor, c.LineInk, right-t, 0, right, s.Height)
}
