package raster

import (
	"image"
	"math"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/vector"
)

const (
	// slant and thickening, in ems, make italic and bold for fonts that have none.
	slant      = 0.2
	thickening = 0.06
	// overhang is how much wider than its cells a glyph may be before it is shrunk.
	overhang = 1.25
	// stretch is how much wider than it was designed a word may be drawn.
	stretch = 1.2
	// inkGamma makes up for blending in sRGB, which thins light text on a dark background.
	inkGamma = 0.78
)

// drawOutlines draws a run that was shaped in font units, centred in box. A word is squeezed or stretched towards its width.
func (s *Set) drawOutlines(run shaping.Output, fake Style, box image.Rectangle, word bool) *image.Alpha {
	scale := s.size / float64(run.Face.Upem())
	advance, room := float64(run.Advance.Round()), float64(box.Dx())
	if !word && advance*scale > room*overhang {
		scale = room * overhang / advance
	}
	heightOf := gridFit(run.Face, scale)
	if word {
		scale = min(room/advance, scale*stretch)
	}
	var shear, extra float64
	if fake&Italic != 0 {
		shear = slant
	}
	if fake&Bold != 0 {
		extra = s.size * thickening
	}

	// Accents, italics and wide symbols lean into the cells on either side.
	bounds := image.Rect(-s.Width, 0, box.Max.X+s.Width, box.Max.Y)
	path := vector.NewRasterizer(bounds.Dx(), bounds.Dy())
	left := float64(s.Width) + (room-advance*scale-extra)/2 - shear*s.size/3
	for _, g := range run.Glyphs {
		outline, _ := run.Face.GlyphData(g.GlyphID).(font.GlyphOutline)
		trace(path, outline, func(p font.SegmentPoint) (float32, float32) {
			y := heightOf(float64(p.Y) + float64(g.YOffset.Round()))
			x := left + (float64(p.X)+float64(g.XOffset.Round()))*scale + y*shear
			return float32(x), float32(float64(s.Baseline) - y)
		})
		left += float64(g.XAdvance.Round()) * scale
	}
	mask := image.NewAlpha(bounds)
	path.Draw(mask, bounds, image.Opaque, image.Point{})
	thicken(mask, extra)
	for i, a := range mask.Pix {
		if a != 0 {
			mask.Pix[i] = uint8(round(255 * math.Pow(float64(a)/255, inkGamma)))
		}
	}
	return mask.SubImage(inkBounds(bounds, func(x, y int) uint8 { return mask.AlphaAt(x, y).A })).(*image.Alpha)
}

// gridFit maps heights in font units to pixels so that the tops of small letters and of
// capitals fall between pixels. go-text does not hint, and without this they are a blur.
func gridFit(face *font.Face, scale float64) func(float64) float64 {
	top := func(r rune) float64 {
		id, ok := face.NominalGlyph(r)
		if !ok {
			return 0
		}
		extents, _ := face.GlyphExtents(id)
		return float64(extents.YBearing) * scale
	}
	small, capital := top('x'), top('H')
	if small < 1 || capital <= small {
		return func(y float64) float64 { return y * scale }
	}
	fitSmall, fitCapital := math.Round(small+0.1), math.Round(capital+0.1)
	return func(y float64) float64 {
		y *= scale
		switch {
		case y <= small:
			return y * fitSmall / small
		case y <= capital:
			return fitSmall + (y-small)*(fitCapital-fitSmall)/(capital-small)
		}
		return y + fitCapital - capital
	}
}

func trace(path *vector.Rasterizer, outline font.GlyphOutline, place func(font.SegmentPoint) (x, y float32)) {
	for _, segment := range outline.Segments {
		ax, ay := place(segment.Args[0])
		bx, by := place(segment.Args[1])
		cx, cy := place(segment.Args[2])
		switch segment.Op {
		case opentype.SegmentOpMoveTo:
			path.ClosePath()
			path.MoveTo(ax, ay)
		case opentype.SegmentOpLineTo:
			path.LineTo(ax, ay)
		case opentype.SegmentOpQuadTo:
			path.QuadTo(ax, ay, bx, by)
		case opentype.SegmentOpCubeTo:
			path.CubeTo(ax, ay, bx, by, cx, cy)
		}
	}
	path.ClosePath()
}

// thicken widens every stroke to the right by a number of pixels, which need not be whole.
func thicken(mask *image.Alpha, pixels float64) {
	for ; pixels > 0; pixels-- {
		part := min(pixels, 1)
		for y := range mask.Rect.Dy() {
			row := mask.Pix[y*mask.Stride:][:mask.Rect.Dx()]
			for x := len(row) - 1; x > 0; x-- {
				row[x] = uint8(min(float64(row[x])+part*float64(row[x-1]), float64(max(row[x], row[x-1]))))
			}
		}
	}
}

// inkBounds returns the smallest part of r outside which alpha is zero.
func inkBounds(r image.Rectangle, alpha func(x, y int) uint8) (ink image.Rectangle) {
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			if alpha(x, y) != 0 {
				ink = ink.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return ink
}
