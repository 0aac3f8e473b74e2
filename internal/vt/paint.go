package vt

import (
	"fmt"
	"unicode/utf8"
)

// These are DECSCA, which SGR 0 does not undo.
const protectOn, protectOff = "\x1b[1\"q", "\x1b[0\"q"

// painter writes the sequences that draw lines on another terminal, and
// remembers that terminal's pen.
type painter struct {
	t     *Terminal
	out   []byte
	style Style
	link  string
}

func (p *painter) write(s string) { p.out = append(p.out, s...) }

func (p *painter) csi(n int, final byte) {
	p.out = append(appendParams(append(p.out, esc), '[', n), final)
}

func (p *painter) moveTo(x, y int) { p.out = fmt.Appendf(p.out, "\x1b[%d;%dH", y+1, x+1) }

func (p *painter) setPen(style Style, link string) {
	if style.Protected != p.style.Protected {
		p.write(pick(style.Protected, protectOn, protectOff))
		p.style.Protected = style.Protected
	}
	if style != p.style {
		p.out = append(style.appendSGR(append(p.out, esc, '[')), 'm')
	}
	if link != p.link {
		p.write("\x1b]8;;" + link + "\x1b\\")
	}
	p.style, p.link = style, link
}

func (p *painter) print(c Cell) {
	p.setPen(c.Style, c.Link)
	p.write(c.Text)
}

// endCluster keeps the next character from joining the last, by way of a
// string terminator that terminates nothing.
func (p *painter) endCluster() { p.write("\x1b\\") }

// erase makes the n cells at the cursor look like the empty cell c.
func (p *painter) erase(c Cell, n int) {
	p.setPen(c.Style, "")
	p.csi(n, 'X')
}

// paintScreen draws s on a blank screen, from its top left. The lines from
// first up to the top of s scroll off into the scrollback on the way.
func (p *painter) paintScreen(s *screen, first int) {
	t := p.t
	end := t.history.end + t.rows
	line, next := t.unpack(t.packedLine(s, first), nil), Line{}
	stained := false
	for n := first + 1; ; n++ {
		x := p.paintLine(line, stained)
		if n == end {
			return
		}
		next = t.unpack(t.packedLine(s, n), next.Cells)
		if line.Wrapped {
			p.wrap(x, line.At(t.cols-1), next.At(0))
		} else {
			p.setPen(Style{}, "")
			p.write("\r\n")
		}
		// A row that scrolls in takes the background of the character that wraps.
		stained = line.Wrapped && next.At(0).Style.BG != DefaultColor
		line, next = next, line
	}
}

// paintLine draws a line from column 0 and returns the column after its last
// character. Plain blanks are skipped, unless the row is stained.
func (p *painter) paintLine(line Line, stained bool) (cursor int) {
	end := pick(stained, p.t.cols, len(line.Cells))
	before := ""
	for x := 0; x < end; {
		c, n := line.At(x), 1
		for c.Text == "" && x+n < end && line.At(x+n) == c {
			n++
		}
		if c.Text == "" && c.Style == (Style{}) && !stained {
			x += n
			continue
		}
		// Any sequence keeps apart two characters that would make one cluster.
		if x != cursor || p.t.wouldJoin(before, c.Text) {
			p.csi(x+1, 'G')
		}
		before, cursor = c.Text, x
		if c.Text == "" {
			p.erase(c, n)
		} else {
			p.print(c)
			n, cursor = c.Width, x+c.Width
		}
		x += n
	}
	return cursor
}

func (t *Terminal) wouldJoin(before, text string) bool {
	if before == "" || len(text) == 0 || text[0] < utf8.RuneSelf {
		return false
	}
	r, _ := utf8.DecodeRuneInString(text)
	t.scratch = utf8.AppendRune(append(t.scratch[:0], before...), r)
	return oneEmoji(t.scratch, r)
}

// wrap leaves the other terminal about to wrap from a row that ends in last to
// one that starts with first, or just wrapped. The cursor is in column x. No
// sequence sets a soft wrap: it has to be made to happen.
func (p *painter) wrap(x int, last, first Cell) {
	cols := p.t.cols
	switch full := x == cols; {
	case full && first.Text != "":
		if first.Text[0] >= utf8.RuneSelf {
			p.endCluster()
		}
	case !full && first.Width == 2 && last.Style.BG == first.Style.BG:
		p.csi(cols, 'G')
	default:
		// Wrap with spaces, then erase them.
		p.setPen(Style{}, "")
		if full {
			p.write(" \r")
		} else {
			p.csi(cols, 'G')
			p.write("  \x1b[A")
			p.csi(cols, 'G')
			p.erase(last, 1)
			p.write("\x1b[B\r")
		}
		p.erase(Cell{}, 1)
	}
}
