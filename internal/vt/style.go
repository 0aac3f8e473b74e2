package vt

// Color is the default colour (the zero value), a palette index or an RGB value.
type Color uint32

const (
	// DefaultColor is the terminal's own foreground or background.
	DefaultColor Color = 0

	indexedColor Color = 1 << 24
	rgbColor     Color = 2 << 24
	colorBits          = 26
)

// Indexed returns colour i of the 256-colour palette.
func Indexed(i uint8) Color { return indexedColor | Color(i) }

// RGB returns a true colour.
func RGB(r, g, b uint8) Color { return rgbColor | Color(r)<<16 | Color(g)<<8 | Color(b) }

func (c Color) channels() (r, g, b uint8) { return uint8(c >> 16), uint8(c >> 8), uint8(c) }

// Attr is a set of text attributes.
type Attr uint8

// The text attributes.
const (
	Bold Attr = 1 << iota
	Faint
	Italic
	Blink
	Inverse
	Hidden
	Strike
	Overline
)

// Underline is a way to underline text.
type Underline uint8

// The underlines, numbered as in SGR 4:n.
const (
	NoUnderline Underline = iota
	SingleUnderline
	DoubleUnderline
	CurlyUnderline
	DottedUnderline
	DashedUnderline
)

// Style is how a cell looks. The zero value is plain text.
type Style struct {
	FG, BG         Color
	UnderlineColor Color // DefaultColor means that of the text
	Attr           Attr
	Underline      Underline
	Protected      bool // from selective erase; it does not show
}

// packedStyle packs the common parts of a Style into one word, so that cells are
// cheap to write and to compare.
type packedStyle uint64

const (
	bgShift        = colorBits
	attrShift      = 2 * colorBits
	underlineShift = attrShift + 8

	fgMask        packedStyle = 1<<colorBits - 1
	bgMask                    = fgMask << bgShift
	underlineMask packedStyle = 7 << underlineShift
	protected     packedStyle = 8 << underlineShift
)

func (l packedStyle) withFG(c Color) packedStyle { return l&^fgMask | packedStyle(c) }
func (l packedStyle) withBG(c Color) packedStyle { return l&^bgMask | packedStyle(c)<<bgShift }
func (l packedStyle) with(a Attr) packedStyle    { return l | packedStyle(a)<<attrShift }
func (l packedStyle) without(a Attr) packedStyle { return l &^ (packedStyle(a) << attrShift) }

func (l packedStyle) withUnderline(u Underline) packedStyle {
	return l&^underlineMask | packedStyle(u)<<underlineShift
}

func (l packedStyle) style(underline Color) Style {
	return Style{
		FG:             Color(l & fgMask),
		BG:             Color(l & bgMask >> bgShift),
		UnderlineColor: underline,
		Attr:           Attr(l >> attrShift),
		Underline:      Underline(l & underlineMask >> underlineShift),
		Protected:      l&protected != 0,
	}
}

func (s Style) look() packedStyle {
	return packedStyle(0).withFG(s.FG).withBG(s.BG).with(s.Attr).withUnderline(s.Underline) | pick(s.Protected, protected, 0)
}

// extra holds the rare parts of a cell's style. Cells refer to it by id.
type extra struct {
	underline Color
	link      string
}

// pen is the style that printing applies.
type pen struct {
	look  packedStyle
	extra uint32
}

func (p pen) cell(g glyph) cell { return cell{glyph: g, extra: p.extra, look: p.look} }

// blank returns what erasing leaves behind: nothing, on the pen's background.
func (p pen) blank() cell { return cell{look: p.look & bgMask} }
