package vt

import "fmt"

// AppendRestore appends the attach stream. Fed to a new terminal of the same
// size, it rebuilds this one, down to an unfinished sequence or character, so
// that live output can follow. It contains no queries.
func (t *Terminal) AppendRestore(dst []byte) []byte {
	p := painter{t: t, out: dst}
	p.restoreTitles()
	p.restoreTabs()
	if !t.modes.AltScreen && t.alt.saved != (cursor{}) {
		p.out = appendMode(p.out, modeAltScreen, true)
		p.restoreSaved(&screen{rows: padRows(nil, t.rows), saved: t.alt.saved}, false)
		p.out = appendMode(p.out, modeAltScreen, false)
	}
	p.write("\x1b[H")
	p.paintScreen(&t.main, t.history.first)
	p.restoreSaved(&t.main, t.modes.AltScreen)
	if t.modes.AltScreen {
		p.write("\x1b[H\x1b[2J") // some terminals filled it with the saved pen's background
		p.paintScreen(&t.alt, t.history.end)
		p.restoreSaved(&t.alt, false)
	}
	if t.top != 0 || t.bottom != t.rows-1 {
		p.out = fmt.Appendf(p.out, "\x1b[%d;%dr", t.top+1, t.bottom+1)
	}
	p.restoreCursor()
	return append(t.parser.appendUnfinished(p.out), t.partial...)
}

func (p *painter) restoreTitles() {
	shown := ""
	show := func(title string) {
		if title != shown {
			p.write("\x1b]2;" + title + "\a")
		}
		shown = title
	}
	for _, title := range p.t.titles {
		show(title)
		p.csi(pushTitle, 't')
	}
	show(p.t.title)
}

func (p *painter) restoreTabs() {
	if p.t.tabs != defaultTabStops() {
		p.setTabs(&p.t.tabs)
	}
}

func (p *painter) setTabs(tabs *tabStops) {
	p.write("\x1b[3g")
	for x, stop := range tabs[:p.t.cols] {
		if stop {
			p.csi(x+1, 'G')
			p.write("\x1bH")
		}
	}
}

// restoreSaved rebuilds the saved cursor of s, then enters the alternate
// screen if asked. It leaves the pen, charsets and origin mode at their defaults.
func (p *painter) restoreSaved(s *screen, thenAlt bool) {
	c := s.saved
	if c == (cursor{}) && !thenAlt {
		return
	}
	filler := p.position(s, c, 0)
	p.adopt(c)
	p.write("\x1b7")
	if filler {
		p.erase(p.t.cellAt(s, c.x, c.y), 1)
	}
	if thenAlt {
		// Mode 1049 is what other terminals know best, but it saves the cursor again.
		p.out = appendMode(p.out, pick(filler, modeAltScreen, modeAltScreenSave), true)
	}
	p.setPen(Style{}, "")
	p.setCharsets(c.charsets, charsets{})
	if c.origin {
		p.out = appendMode(p.out, modeOrigin, false)
	}
}

// position moves to where c is, given the top margin. Only printing leaves a
// cursor about to wrap, so it may print the last column again, or a filler if
// that is empty.
func (p *painter) position(s *screen, c cursor, top int) (filler bool) {
	y := c.y
	if c.origin {
		p.out = appendMode(p.out, modeOrigin, true)
		y -= top
	}
	if !c.wrapNext {
		p.moveTo(c.x, y)
		return false
	}
	last := p.t.cellAt(s, c.x, c.y)
	if last.Width == 0 {
		last = p.t.cellAt(s, c.x-1, c.y)
	}
	p.moveTo(p.t.cols-last.Width, y)
	filler = last.Text == ""
	last.Text = last.shown()
	p.print(last)
	return filler
}

func (t *Terminal) cellAt(s *screen, x, y int) Cell {
	return t.unpack(t.packedLine(s, t.history.end+y), nil).At(x)
}

// adopt takes on the pen and charsets of c.
func (p *painter) adopt(c cursor) {
	e := p.t.tables.extras.value(c.pen.extra)
	p.setPen(c.pen.look.style(e.underline), e.link)
	p.setCharsets(charsets{}, c.charsets)
}

func (p *painter) setCharsets(have, want charsets) {
	for slot, set := range want.slots {
		if set != have.slots[slot] {
			p.out = append(p.out, esc, '('+byte(slot), pick(set == 0, 'B', byte(set)))
		}
	}
	if want.active != have.active {
		p.write([...]string{"\x0f", "\x0e", "\x1bn", "\x1bo"}[want.active])
	}
}

// restoreCursor rebuilds the cursor and the modes. If a character can still be
// joined or repeated, it has to be the very last thing printed.
func (p *painter) restoreCursor() {
	t, c := p.t, p.t.cursor
	x, open := t.previous()
	open = open && t.last != lastNone
	if open {
		c.x, c.wrapNext = x, false
	}
	p.position(t.screen, c, t.top)
	p.adopt(c)
	p.out = Modes{}.appendChange(p.out, t.modes)
	if !open {
		if c.wrapNext {
			p.endCluster()
		}
		return
	}
	last := t.cellAt(t.screen, x, c.y)
	if t.modes.insert {
		p.csi(last.Width, 'P')
	}
	p.write(last.Text)
}

// AppendLeave appends sequences that undo what this terminal's stream has done
// to another terminal's modes, pen, margins and tabs, and that leave its cursor
// on the main screen. What was printed stays.
func (t *Terminal) AppendLeave(dst []byte) []byte {
	p := painter{t: t, out: dst}
	if t.parser.state != ground {
		p.out = append(p.out, can)
	}
	c := t.cursor
	if t.modes.AltScreen {
		p.out = appendMode(p.out, modeAltScreenSave, false)
		c = t.main.saved
	}
	p.out = t.modes.appendChange(p.out, Modes{})
	p.write("\x1b[0m\x1b]8;;\x1b\\")
	if c.pen.look&protected != 0 {
		p.write(protectOff)
	}
	p.setCharsets(c.charsets, charsets{})
	for range t.titles {
		p.csi(popTitle, 't')
	}
	settled := len(p.out)
	if t.cursor.origin || c.origin {
		p.out = appendMode(p.out, modeOrigin, false)
	}
	if t.top != 0 || t.bottom != t.rows-1 {
		p.write("\x1b[r")
	}
	if tabs := defaultTabStops(); t.tabs != tabs {
		p.setTabs(&tabs)
	}
	if len(p.out) > settled { // each of those moves the cursor
		p.moveTo(c.x, c.y)
	}
	return p.out
}
