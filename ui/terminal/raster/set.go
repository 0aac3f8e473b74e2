package raster

import (
	"image"
	"math"
	"slices"
	"unicode"

	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/language"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/math/fixed"
)

// Style picks one of a family's four faces.
type Style uint8

// The styles. Bold and Italic combine.
const (
	Regular Style = 0
	Bold    Style = 1
	Italic  Style = 2

	styles = 4
)

const (
	// leading is the height of a row over the font's own line height.
	leading = 1.12
	// maxCached bounds the glyphs kept beyond ASCII, against output that never repeats itself.
	maxCached = 8192
)

// Metrics are the measures of a cell.
type Metrics struct {
	Width, Height int
	Baseline      int // from the top
	Stroke        int // the thickness of a light line
}

// Set is one family at one size, with the glyphs drawn so far.
type Set struct {
	Metrics
	library *Library
	faces   [styles]*font.Face
	size    float64
	shaper  shaping.HarfbuzzShaper
	ascii   [styles][unicode.MaxASCII + 1]*picture
	others  map[key]*picture
}

// key is all that decides a glyph's picture.
type key struct {
	text  Text
	style Style
	word  uint8 // how many cells the text takes, if it is a word
}

// Text is what one cell, or one pair of cells, shows.
type Text struct {
	// Cluster is the whole grapheme cluster when it has more than Rune.
	Cluster string
	// Rune is zero in an empty cell and in the right half of a wide one.
	Rune rune
	Wide bool
}

func (t Text) runes() []rune {
	if t.Cluster != "" {
		return []rune(t.Cluster)
	}
	return []rune{t.Rune}
}

// A picture has a mask to be inked or colours of its own, placed from the corner of its cell.
type picture struct {
	mask   *image.Alpha
	colour *image.RGBA
}

func newSet(l *Library, faces [styles]*font.Face, size float64) *Set {
	regular := faces[Regular]
	scale := size / float64(regular.Upem())
	extents, _ := regular.FontHExtents()
	ascent, descent := float64(extents.Ascender)*scale, -float64(extents.Descender)*scale
	zero, _ := regular.NominalGlyph('0')
	height := max(round(max(ascent+descent, size)*leading), 2)
	return &Set{
		library: l, faces: faces, size: size, others: map[key]*picture{},
		Metrics: Metrics{
			Width:    max(round(float64(regular.HorizontalAdvance(zero))*scale), 1),
			Height:   height,
			Baseline: round((float64(height) + ascent - descent) / 2),
			Stroke:   max(round(size/14), 1),
		},
	}
}

// picture returns nil while the font that it needs is being read.
func (s *Set) picture(k key) *picture {
	if k.text.Rune <= unicode.MaxASCII && k.text.Cluster == "" {
		cached := &s.ascii[k.style][k.text.Rune]
		if *cached == nil {
			*cached = s.draw(k)
		}
		return *cached
	}
	p := s.others[k]
	if p == nil {
		if len(s.others) >= maxCached {
			clear(s.others)
		}
		p = s.draw(k)
		s.others[k] = p
	}
	return p
}

func (s *Set) draw(k key) *picture {
	r, runes := k.text.Rune, k.text.runes()
	box := image.Rect(0, 0, s.Width, s.Height)
	if k.text.Wide {
		box.Max.X *= 2
	}
	if k.word > 0 {
		box.Max.X *= int(k.word)
	} else if isEmoji(k.text) {
		face, settled := s.library.colourFallback(r)
		if face != nil {
			return &picture{colour: drawEmoji(s.shape(face, runes, emojiSize), box)}
		}
		if !settled {
			return nil
		}
	}
	if pen := newPen(s.Metrics); pen.draw(r) {
		return &picture{mask: pen.Alpha}
	}
	face, missing, settled := s.face(r, k.style)
	// A font may have the common letters of a script and not the rarer ones, or its marks.
	if i := slices.IndexFunc(runes, func(r rune) bool { return face != nil && !has(face, r) && needsGlyph(r) }); i >= 0 {
		switch other, lacks, done := s.face(runes[i], k.style); {
		case !done:
			return nil
		case other != nil && has(other, r):
			face, missing = other, lacks
		}
	}
	switch {
	case face != nil:
		return &picture{mask: s.drawOutlines(s.shape(face, runes, int(face.Upem())), missing, box, k.word > 0)}
	case settled:
		return &picture{mask: placeholder(s.Metrics, box)}
	}
	return nil
}

func needsGlyph(r rune) bool {
	return unicode.In(r, unicode.L, unicode.M) && !unicode.Is(unicode.Variation_Selector, r)
}

// face returns the best font for r, and the part of the style that it does not have.
func (s *Set) face(r rune, style Style) (face *font.Face, missing Style, settled bool) {
	for _, have := range []Style{style, style & Bold, Regular} {
		if f := s.faces[have]; f != nil && has(f, r) {
			return f, style &^ have, true
		}
	}
	if mono := s.library.mono(); has(mono, r) {
		return mono, style, true
	}
	face, settled = s.library.fallback(r)
	return face, style, settled
}

func (s *Set) shape(face *font.Face, text []rune, size int) shaping.Output {
	way := di.DirectionLTR
	if rightToLeft(text[0]) {
		way = di.DirectionRTL
	}
	return s.shaper.Shape(shaping.Input{
		Text: text, RunEnd: len(text), Face: face, Size: fixed.I(size),
		Direction: way, Script: language.LookupScript(text[0]),
	})
}

func round(x float64) int { return int(math.Round(x)) }
