package vt

import (
	"math/bits"
	"strconv"
)

// The SGR codes that introduce a palette or true colour.
const (
	sgrFG             = 38
	sgrBG             = 48
	sgrUnderlineColor = 58
)

// setStyle is SGR.
func (t *Terminal) setStyle(s *sequence) {
	pen := &t.cursor.pen
	for i := 0; i < max(s.count, 1); i++ {
		code := s.param(i)
		subs := bits.TrailingZeros32(^(s.colons >> (i + 1))) // parameters tied to this one by colons
		switch code {
		case 0:
			pen.look &= protected
			if pen.extra != 0 {
				t.setUnderlineColor(DefaultColor)
			}
		case sgrFG, sgrBG, sgrUnderlineColor:
			c, used := s.color(i+1, subs)
			t.setColor(code, c)
			subs = used
		case sgrUnderlineColor + 1:
			t.setUnderlineColor(DefaultColor)
		case 4:
			u := SingleUnderline
			if subs > 0 && s.param(i+1) <= int(DashedUnderline) {
				u = Underline(s.param(i + 1))
			}
			pen.look = pen.look.withUnderline(u)
		default:
			pen.look = pen.look.apply(code)
		}
		i += subs
	}
}

// color reads the colour that starts at parameter i and returns how many
// parameters it takes. A malformed one comes back as DefaultColor.
func (s *sequence) color(i, subs int) (c Color, used int) {
	const direct, palette = 2, 5
	switch s.param(i) {
	case palette:
		c, used = Indexed(uint8(s.param(i+1))), 2
	case direct:
		if subs > 4 {
			i++ // a colour space comes first
		}
		c, used = RGB(uint8(s.param(i+1)), uint8(s.param(i+2)), uint8(s.param(i+3))), 4
	default:
		used = 1
	}
	if subs > 0 {
		used = subs
	}
	return c, used
}

func (t *Terminal) setColor(code int, c Color) {
	switch pen := &t.cursor.pen; {
	case c == DefaultColor:
	case code == sgrFG:
		pen.look = pen.look.withFG(c)
	case code == sgrBG:
		pen.look = pen.look.withBG(c)
	default:
		t.setUnderlineColor(c)
	}
}

func (t *Terminal) setUnderlineColor(c Color) {
	t.setPenExtra(extra{underline: c, link: t.penExtra().link})
}

// apply returns l after an SGR code that takes no arguments.
func (l packedStyle) apply(code int) packedStyle {
	switch code {
	case 30, 31, 32, 33, 34, 35, 36, 37:
		return l.withFG(Indexed(uint8(code - 30)))
	case 40, 41, 42, 43, 44, 45, 46, 47:
		return l.withBG(Indexed(uint8(code - 40)))
	case 90, 91, 92, 93, 94, 95, 96, 97:
		return l.withFG(Indexed(uint8(code - 90 + 8)))
	case 100, 101, 102, 103, 104, 105, 106, 107:
		return l.withBG(Indexed(uint8(code - 100 + 8)))
	case 39:
		return l.withFG(DefaultColor)
	case 49:
		return l.withBG(DefaultColor)
	case 21:
		return l.withUnderline(DoubleUnderline)
	case 24:
		return l.withUnderline(NoUnderline)
	case 22:
		return l.without(Bold | Faint)
	case 23, 25, 27, 28, 29:
		return l.without(attrSetBy(code - 20))
	case 55:
		return l.without(Overline)
	}
	return l.with(attrSetBy(code))
}

// attrCodes holds the SGR code that sets each bit of an Attr.
const attrCodes = "\x01\x02\x03\x05\x07\x08\x09\x35"

func attrSetBy(code int) Attr {
	for bit := range len(attrCodes) {
		if int(attrCodes[bit]) == code {
			return 1 << bit
		}
	}
	return 0
}

// appendSGR appends the parameters that select s, whatever came before.
func (s Style) appendSGR(dst []byte) []byte {
	dst = append(dst, '0')
	for bit := range len(attrCodes) {
		if s.Attr>>bit&1 != 0 {
			dst = appendParams(dst, ';', int(attrCodes[bit]))
		}
	}
	if s.Underline != NoUnderline {
		dst = append(dst, ";4"...)
	}
	if s.Underline > SingleUnderline {
		dst = appendParams(dst, ':', int(s.Underline))
	}
	dst = s.FG.appendSGR(dst, sgrFG)
	dst = s.BG.appendSGR(dst, sgrBG)
	return s.UnderlineColor.appendSGR(dst, sgrUnderlineColor)
}

func (c Color) appendSGR(dst []byte, code int) []byte {
	r, g, b := c.channels()
	switch index := int(b); {
	case c == DefaultColor:
		return dst
	case c&rgbColor != 0:
		return appendParams(dst, ';', code, 2, int(r), int(g), int(b))
	case index >= 16 || code == sgrUnderlineColor:
		return appendParams(dst, ';', code, 5, index)
	case index >= 8:
		return appendParams(dst, ';', code-8+60+index-8)
	default:
		return appendParams(dst, ';', code-8+index)
	}
}

// appendParams appends each value after a separator.
func appendParams(dst []byte, separator byte, values ...int) []byte {
	for _, v := range values {
		dst = strconv.AppendInt(append(dst, separator), int64(v), 10)
	}
	return dst
}
