// Package raster turns rows of terminal cells into pixels. It knows no window and no emulator.
//
// Every size is in whole device pixels. Lines, blocks, braille and a few symbols are
// drawn here instead of taken from a font, so that they join at any size. Installed
// fonts are read only when a character needs one, and never on the caller's goroutine.
//
// A Library and its Sets belong to one goroutine.
package raster

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"log"
	"log/slog"
	"math"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/fontscan"

	"perch/internal/base/latest"
)

// Sources are where a Library's fonts come from.
type Sources struct {
	// Mono and Emoji are the font files that ship with the program. Emoji may be nil.
	Mono, Emoji []byte
	// Installed may be nil, for none.
	Installed Lister
}

// A Lister lists installed fonts. It may be slow.
type Lister func() ([]fontscan.Footprint, error)

// SystemFonts is the Lister of a real machine.
func SystemFonts() ([]fontscan.Footprint, error) {
	return fontscan.SystemFonts(log.New(io.Discard, "", 0), "")
}

// Library finds fonts, and hands out the Sets drawn from them.
type Library struct {
	sources Sources
	mono    func() *font.Face
	emoji   *lazy[*font.Face]
	index   *lazy[[]fontscan.Footprint]
	faces   map[fontscan.Location]*lazy[*font.Face]
	arrived latest.Value[struct{}]
	recent  []*Set // the newest is last
}

// NewLibrary returns a Library that has read nothing yet.
func NewLibrary(sources Sources) *Library {
	l := &Library{sources: sources, faces: map[fontscan.Location]*lazy[*font.Face]{}}
	l.mono = sync.OnceValue(func() *font.Face {
		face, err := font.ParseTTF(bytes.NewReader(sources.Mono))
		if err != nil {
			panic("raster: the bundled font is broken: " + err.Error())
		}
		return face
	})
	l.emoji = newLazy(&l.arrived, func() (*font.Face, error) {
		if sources.Emoji == nil {
			return nil, nil
		}
		return font.ParseTTF(bytes.NewReader(sources.Emoji))
	})
	l.index = newLazy(&l.arrived, l.listInstalled)
	return l
}

// Arrivals changes whenever a font has been read. Rows painted before may lack characters.
func (l *Library) Arrivals() latest.Reader[struct{}] { return &l.arrived }

// Set returns the glyphs of a family at a size in pixels. The bundled font stands in
// for a family that is unnamed, not installed or still being read. Only the last few
// are kept, as all windows nearly always want one size and all tiles another.
func (l *Library) Set(family string, size float64) *Set {
	const kept = 3
	faces := l.family(family)
	for _, set := range l.recent {
		if set.faces == faces && set.size == size {
			return set
		}
	}
	set := newSet(l, faces, size)
	l.recent = append(slices.Delete(l.recent, 0, max(len(l.recent)+1-kept, 0)), set)
	return set
}

// HasFamily reports whether a family is among those listed. It may be slow.
func (list Lister) HasFamily(name string) (bool, error) {
	index, err := list()
	name = font.NormalizeFamily(name)
	return slices.ContainsFunc(index, func(f fontscan.Footprint) bool { return f.Family == name }), err
}

// family returns a face for each Style, or nil where one has to be made from the regular face.
func (l *Library) family(name string) (faces [styles]*font.Face) {
	bundled := [styles]*font.Face{l.mono()}
	if name == "" {
		return bundled
	}
	index, _ := l.index.get()
	name = font.NormalizeFamily(name)
	for style := range Style(styles) {
		var best *fontscan.Footprint
		for i, f := range index {
			if f.Family == name && styleOf(f.Aspect) == style && (best == nil || styleDistance(f) < styleDistance(*best)) {
				best = &index[i]
			}
		}
		if best != nil {
			faces[style], _ = l.open(best.Location)
		}
	}
	if faces[Regular] == nil {
		return bundled
	}
	return faces
}

// fallback returns a text font that has r, or nil. While settled is false, it is still looking.
func (l *Library) fallback(r rune) (face *font.Face, settled bool) {
	// Text fonts keep odd glyphs of their own at the private code points that prompts use for icons.
	if unicode.Is(unicode.Co, r) {
		face, settled = l.search(r, func(f fontscan.Footprint) bool { return isNerdFamily(f.Family) }, has)
		if face != nil || !settled {
			return face, settled
		}
	}
	return l.search(r, func(f fontscan.Footprint) bool { return !isEmojiFamily(f.Family) }, has)
}

// colourFallback is fallback for emoji.
func (l *Library) colourFallback(r rune) (face *font.Face, settled bool) {
	face, settled = l.search(r, func(f fontscan.Footprint) bool { return isEmojiFamily(f.Family) }, hasPicture)
	if face != nil || !settled {
		return face, settled
	}
	face, settled = l.emoji.get()
	if face != nil && hasPicture(face, r) {
		return face, true
	}
	return nil, settled
}

func (l *Library) search(r rune, wanted func(fontscan.Footprint) bool, draws func(*font.Face, rune) bool) (*font.Face, bool) {
	index, settled := l.index.get()
	for _, f := range index {
		if !f.Runes.Contains(r) || !wanted(f) {
			continue
		}
		if face, ready := l.open(f.Location); !ready || face != nil && draws(face, r) {
			return face, ready
		}
	}
	return nil, settled
}

func (l *Library) open(at fontscan.Location) (*font.Face, bool) {
	if l.faces[at] == nil {
		l.faces[at] = newLazy(&l.arrived, func() (*font.Face, error) { return readFace(at) })
	}
	return l.faces[at].get()
}

// listInstalled puts the fonts that sit best in a grid first.
func (l *Library) listInstalled() ([]fontscan.Footprint, error) {
	if l.sources.Installed == nil {
		return nil, nil
	}
	fonts, err := l.sources.Installed()
	return slices.SortedStableFunc(slices.Values(fonts), func(a, b fontscan.Footprint) int {
		return cmp.Or(
			cmp.Compare(styleOf(a.Aspect), styleOf(b.Aspect)),
			cmp.Compare(familyRank(a.Family), familyRank(b.Family)),
			cmp.Compare(styleDistance(a), styleDistance(b)),
		)
	}), err
}

// readFace parses only the face asked for: a CJK collection holds ten, of 16 MB each.
func readFace(at fontscan.Location) (*font.Face, error) {
	file, err := os.Open(at.File)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	loaders, err := opentype.NewLoaders(file)
	if err != nil {
		return nil, err
	}
	if int(at.Index) >= len(loaders) {
		return nil, errors.New(at.File + " has changed since it was indexed")
	}
	parsed, err := font.NewFont(loaders[at.Index])
	if err != nil {
		return nil, err
	}
	return font.NewFace(parsed), nil
}

func has(face *font.Face, r rune) bool {
	_, ok := face.NominalGlyph(r)
	return ok
}

// hasPicture is false for emoji fonts made of coloured layers, which go-text cannot draw.
func hasPicture(face *font.Face, r rune) bool {
	id, ok := face.NominalGlyph(r)
	switch face.GlyphData(id).(type) {
	case font.GlyphBitmap, font.GlyphSVG:
		return ok
	}
	return false
}

func styleOf(a font.Aspect) (s Style) {
	if a.Weight >= font.WeightSemibold {
		s |= Bold
	}
	if a.Style == font.StyleItalic {
		s |= Italic
	}
	return s
}

// styleDistance is how far a face is from the plain regular or bold of its family.
func styleDistance(f fontscan.Footprint) float64 {
	weight := font.WeightNormal
	if styleOf(f.Aspect)&Bold != 0 {
		weight = font.WeightBold
	}
	return math.Abs(float64(f.Aspect.Weight-weight)) + 1000*math.Abs(float64(f.Aspect.Stretch-font.StretchNormal))
}

func isEmojiFamily(family string) bool { return strings.Contains(family, "emoji") }

// isNerdFamily knows the short names too, such as MesloLGS NF.
func isNerdFamily(family string) bool {
	return strings.Contains(family, "nerd") || strings.HasSuffix(family, "nf") || strings.HasSuffix(family, "nfm")
}

func familyRank(family string) int {
	switch {
	case strings.Contains(family, "lastresort"): // has a placeholder for every character
		return 3
	case strings.Contains(family, "mono"):
		return 0
	case strings.Contains(family, "sans"), strings.Contains(family, "symbol"):
		return 1
	}
	return 2
}

// lazy is a value that is read in the background, from the first time it is asked for.
type lazy[T any] struct {
	start func()
	ready atomic.Pointer[T]
}

func newLazy[T any](arrived *latest.Value[struct{}], read func() (T, error)) *lazy[T] {
	s := &lazy[T]{}
	s.start = sync.OnceFunc(func() {
		go func() {
			value, err := read()
			if err != nil {
				slog.Warn("reading fonts", "error", err)
			}
			s.ready.Store(&value)
			arrived.Set(struct{}{})
		}()
	})
	return s
}

func (s *lazy[T]) get() (value T, ready bool) {
	if p := s.ready.Load(); p != nil {
		return *p, true
	}
	s.start()
	return value, false
}
