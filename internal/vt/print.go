package vt

import "unicode/utf8"

// lastPrint says whether the stream last gave a character, which the next one
// may join and REP may repeat. That character is in the cell before the cursor.
type lastPrint uint8

const (
	lastNone    lastPrint = iota
	lastPlain             // a plain rune cannot join it
	lastJoining           // any rune outside ASCII might
)

// print takes text from the start of p and returns how much, at least a byte.
func (t *Terminal) print(p []byte) int {
	c := &t.cursor
	if !c.wrapNext && !t.modes.insert && c.charsets.current() == 0 && (t.last != lastJoining || p[0] < utf8.RuneSelf) {
		if n := t.printRun(p); n > 0 {
			return n
		}
	}
	if !utf8.FullRune(p) {
		t.partial = append(t.partial, p...)
		return len(p)
	}
	r, n := utf8.DecodeRune(p)
	t.printRune(r)
	return n
}

// printRun is the fast path. It prints plain runes for as long as they fit in
// the row, and returns how many bytes they took.
func (t *Terminal) printRun(p []byte) int {
	if p[0] >= utf8.RuneSelf {
		// Starting an edit can erase a wide glyph, so be sure that one follows.
		r, n := utf8.DecodeRune(p)
		if class := t.classes.cached(r); n == 1 || !class.plain() || t.cursor.x+int(class) > t.cols {
			return 0
		}
	}
	row, pen, x := t.row(), t.cursor.pen, t.cursor.x
	cells := row.edit(x, t.cols)
	i := 0
	for i < len(p) && x < len(cells) {
		b := p[i]
		if b < utf8.RuneSelf {
			n := fillASCII(cells[x:], p[i:], pen)
			if n == 0 {
				break
			}
			i, x = i+n, x+n
			continue
		}
		r, n := decodeThree(p[i:])
		if n == 0 {
			r, n = decodeTwo(p[i:])
		}
		if n == 0 {
			r, n = utf8.DecodeRune(p[i:])
			if n == 1 {
				break
			}
		}
		if class := t.classes.cached(r); class == plainNarrow {
			cells[x] = pen.cell(glyph(r))
			x++
		} else if class == plainWide && x+1 < len(cells) {
			cells[x], cells[x+1] = pen.cell(glyph(r)|wideGlyph), pen.cell(tailGlyph)
			x += 2
		} else {
			break
		}
		i += n
	}
	row.done(x)
	t.advanceTo(x)
	t.last = lastPlain
	return i
}

// fillASCII copies printable ASCII from the start of p and returns how much.
func fillASCII(cells []cell, p []byte, pen pen) int {
	p = p[:min(len(p), len(cells))]
	cells = cells[:len(p)]
	for i, b := range p {
		if b-' ' >= del-' ' {
			return i
		}
		cells[i] = pen.cell(glyph(b))
	}
	return len(p)
}

// decodeThree decodes the three-byte characters, boxes and CJK among them,
// without a call. It returns a length of 0 for anything else. Surrogates get
// through, but are never in the class cache.
func decodeThree(p []byte) (rune, int) {
	if len(p) < 3 || p[0]-0xe1 > 0xef-0xe1 || p[1]&0xc0 != 0x80 || p[2]&0xc0 != 0x80 {
		return 0, 0
	}
	return rune(p[0]&0x0f)<<12 | rune(p[1]&0x3f)<<6 | rune(p[2]&0x3f), 3
}

// decodeTwo does the same for accented Latin, Greek, Cyrillic and their neighbours.
func decodeTwo(p []byte) (rune, int) {
	if len(p) < 2 || p[0]-0xc2 > 0xdf-0xc2 || p[1]&0xc0 != 0x80 {
		return 0, 0
	}
	return rune(p[0]&0x1f)<<6 | rune(p[1]&0x3f), 2
}

// finishRune continues the character that the last write cut short.
func (t *Terminal) finishRune(p []byte) int {
	held := len(t.partial)
	t.partial = append(t.partial, p[:min(len(p), utf8.UTFMax-held)]...)
	if !utf8.FullRune(t.partial) {
		return len(p)
	}
	r, n := utf8.DecodeRune(t.partial)
	t.partial = t.partial[:0]
	if n > held {
		t.printRune(r)
		return n - held
	}
	for range held {
		t.printRune(utf8.RuneError)
	}
	return 0
}

func (t *Terminal) printRune(r rune) {
	if r < utf8.RuneSelf {
		t.put(t.cursor.pen.cell(glyph(t.cursor.charsets.current().translate(r))))
		t.last = lastPlain
		return
	}
	class := t.classes.of(r)
	switch {
	case class == unprintable:
	case class == zeroWidth:
		t.join(r, true)
	case (t.last == lastJoining || t.last == lastPlain && !class.plain()) && t.join(r, false):
	default:
		t.last = lastJoining
		if class.plain() {
			t.last = lastPlain
		}
		t.put(t.cursor.pen.cell(class.glyph(r)))
	}
}

// put prints one cell, with its tail if it is wide.
func (t *Terminal) put(c cell) {
	width := c.glyph.width()
	if t.cursor.wrapNext || t.cursor.x+width > t.cols {
		if !t.modes.noWrap {
			t.wrap()
		} else if width > 1 {
			t.last = lastNone
			return
		}
	}
	row, x := t.row(), t.cursor.x
	if t.modes.insert {
		row.insert(x, width, t.cols, cell{})
	}
	cells := row.edit(x, t.cols)
	cells[x] = c
	if width > 1 {
		cells[x+1] = c.pen().cell(tailGlyph)
	}
	row.done(x + width)
	t.advanceTo(x + width)
}

func (t *Terminal) advanceTo(x int) {
	t.cursor.x, t.cursor.wrapNext = min(x, t.cols-1), x == t.cols
}

func (t *Terminal) wrap() {
	c, row := &t.cursor, t.row()
	if !c.wrapNext { // a wide glyph does not fit, and leaves a gap
		row.fill(c.x, t.cols, t.cols, c.pen.blank())
	}
	row.wrapped = c.y == t.bottom || c.y < t.rows-1
	c.x = 0
	t.index()
}

// previous returns the column of the character before the cursor.
func (t *Terminal) previous() (x int, ok bool) {
	row, x := t.row(), t.cursor.x
	if !t.cursor.wrapNext {
		x--
	}
	if x > 0 && row.at(x).glyph == tailGlyph {
		x--
	}
	return x, x >= 0 && row.at(x).glyph != 0
}

// join adds r to the character before the cursor, and reports whether it
// belongs there. A rune of no width always does, having nowhere else to go.
// Joining after the fact means that a split cluster needs no buffering.
func (t *Terminal) join(r rune, always bool) bool {
	x, ok := t.previous()
	if !ok {
		return false
	}
	row := t.row()
	base := row.cells[x]
	t.scratch = utf8.AppendRune(t.tables.appendText(t.scratch[:0], base.glyph), r)
	text := t.scratch
	if !always && !oneEmoji(text, r) {
		return false
	}
	wasWide := base.glyph&wideGlyph != 0
	grows := !wasWide && widens(text, r)
	if len(text) > maxCluster || grows && t.modes.noWrap && x == t.cols-1 {
		return true
	}
	base.glyph = t.tables.cluster(text, wasWide || grows)
	if grows {
		if t.modes.insert {
			row.remove(x, 1, t.cols, cell{})
		}
		t.cursor.x, t.cursor.wrapNext = x, false
		t.put(base)
	} else {
		row.cells[x], row.revision = base, 0
	}
	if t.last != lastNone {
		t.last = lastJoining
	}
	t.sweep()
	return true
}

// repeat is REP, up to a screenful: more would only cost time.
func (t *Terminal) repeat(n int) {
	if x, ok := t.previous(); ok && t.last != lastNone {
		c := t.row().cells[x]
		for range min(n, t.cols*t.rows) {
			t.put(c)
		}
	}
}
