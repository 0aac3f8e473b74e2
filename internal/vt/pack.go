package vt

import (
	"encoding/binary"
	"slices"
	"unicode/utf8"
)

// A packed row is a header, then UTF-8 text with these codes in place of
// control characters. It refers to nothing outside itself.
const (
	packEmpty       = iota // a cell with nothing in it
	packLook               // 8 bytes: the look of the cells that follow
	packExtra              // 4 bytes of underline colour, 2 of length, the link
	packCluster            // 1 byte of length, the text
	packWideCluster        // likewise
)

// packed is a row in the form that scrollback keeps. Its header is two bytes:
// the number of cells, and wrappedBit.
type packed []byte

const (
	packHeader = 2
	wrappedBit = 0x80 // of the first byte

	// maxLinkedRow is the size past which the rest of a row loses its links.
	// They are all that could make a packed row huge.
	maxLinkedRow = 8 * maxLink
)

func (p packed) wrapped() bool { return p[0]&wrappedBit != 0 }
func (p packed) width() int    { return int(p[0]&^wrappedBit)<<8 | int(p[1]) }

// appendPacked appends r in packed form.
func (tb *tables) appendPacked(dst []byte, r *row) []byte {
	cells, start := r.trimmed(), len(dst)
	dst = append(dst, byte(len(cells)>>8)|pick[byte](r.wrapped, wrappedBit, 0), byte(len(cells)))
	var current pen
	for len(cells) > 0 {
		c := &cells[0]
		if c.look != current.look {
			dst = binary.LittleEndian.AppendUint64(append(dst, packLook), uint64(c.look))
		}
		if c.extra != current.extra {
			e := tb.extras.value(c.extra)
			if len(dst)-start > maxLinkedRow {
				e.link = ""
			}
			dst = binary.LittleEndian.AppendUint32(append(dst, packExtra), uint32(e.underline))
			dst = append(binary.LittleEndian.AppendUint16(dst, uint16(len(e.link))), e.link...)
		}
		current = c.pen()
		if c.glyph&clusterGlyph != 0 {
			text := tb.clusters.value(uint32(c.glyph & glyphValue))
			dst = append(append(dst, byte(packCluster+c.glyph.width()-1), byte(len(text))), text...)
			cells = cells[c.glyph.width():]
			continue
		}
		dst = slices.Grow(dst, utf8.UTFMax*len(cells))
		used, size := packRunes(dst[len(dst):cap(dst)], cells)
		dst, cells = dst[:len(dst)+size], cells[used:]
	}
	return dst
}

// packRunes encodes the leading cells that share a pen and hold no cluster.
func packRunes(dst []byte, cells []cell) (used, size int) {
	look, extra := cells[0].look, cells[0].extra
	for used < len(cells) {
		c := &cells[used]
		if c.look != look || c.extra != extra {
			break
		}
		if c.glyph < utf8.RuneSelf {
			dst[size] = byte(c.glyph)
			used, size = used+1, size+1
			continue
		}
		if c.glyph&clusterGlyph != 0 {
			break
		}
		if r := c.glyph; r < 0x800 { // two bytes, and narrow
			binary.LittleEndian.PutUint16(dst[size:], uint16(0x80c0|r>>6|r&0x3f<<8))
			used, size = used+1, size+2
			continue
		}
		if r := c.glyph & glyphValue; r >= 0x800 && r <= 0xffff {
			binary.LittleEndian.PutUint32(dst[size:], uint32(0x8080e0|r>>12|r>>6&0x3f<<8|r&0x3f<<16))
			size += 3
		} else {
			size += utf8.EncodeRune(dst[size:], rune(r))
		}
		used += c.glyph.width()
	}
	return used, size
}

// unpack decodes p into buf. All the strings share one allocation.
func (t *Terminal) unpack(p packed, buf []Cell) Line {
	cells, text := slices.Grow(buf[:0], p.width()), string(p)
	var c Cell
	for i := packHeader; i < len(p); {
		size := 1
		c.Width = 1
		switch b := p[i]; {
		case b >= utf8.RuneSelf:
			var r rune
			r, size = utf8.DecodeRune(p[i:])
			c.Width = t.classes.of(r).glyph(r).width()
		case b >= ' ':
		case b == packEmpty:
			i, size = i+1, 0
		case b == packLook:
			c.Style = packedStyle(binary.LittleEndian.Uint64(p[i+1:])).style(c.Style.UnderlineColor)
			i += 9
			continue
		case b == packExtra:
			end := i + 7 + int(binary.LittleEndian.Uint16(p[i+5:]))
			c.Style.UnderlineColor, c.Link = Color(binary.LittleEndian.Uint32(p[i+1:])), text[i+7:end]
			i = end
			continue
		default:
			c.Width += int(b - packCluster)
			i, size = i+2, int(p[i+1])
		}
		c.Text = text[i : i+size]
		i += size
		cells = append(cells, c)
		if c.Width > 1 {
			cells = append(cells, Cell{Style: c.Style, Link: c.Link})
		}
	}
	return Line{Cells: cells, Wrapped: p.wrapped()}
}

// unpackRow turns a packed row back into a screen row, reusing the cells of r.
func (t *Terminal) unpackRow(p packed, r *row, buf []Cell) {
	*r = row{cells: r.cells[:0], wrapped: p.wrapped()}
	for _, c := range t.unpack(p, buf).Cells {
		first, size := utf8.DecodeRuneInString(c.Text)
		var g glyph
		switch {
		case c.Width == 0:
			g = tailGlyph
		case size < len(c.Text):
			g = t.tables.cluster([]byte(c.Text), c.Width > 1)
		case size > 0:
			g = glyph(first) | glyph(c.Width-1)*wideGlyph
		}
		id := t.tables.extras.id(extra{underline: c.Style.UnderlineColor, link: c.Link})
		r.cells = append(r.cells, cell{glyph: g, extra: id, look: c.Style.look()})
	}
}
