package vt

func (t *Terminal) control(b byte) {
	switch b {
	case '\r':
		t.moveToColumn(0)
	case '\n', '\v', '\f':
		t.index()
		if t.modes.newline {
			t.moveToColumn(0)
		}
	case '\b':
		t.backspace()
	case '\t':
		t.tab(1, +1)
	case so:
		t.cursor.charsets.active = 1
	case si:
		t.cursor.charsets.active = 0
	case bel:
		if t.opts.Bell != nil {
			t.opts.Bell()
		}
	}
}

func (t *Terminal) escape(s *sequence) {
	switch s.inter {
	case 0:
		t.plainEscape(s.final)
	case '(', ')', '*', '+':
		t.cursor.charsets.designate(s.inter-'(', s.final)
	case '#':
		if s.final == '8' {
			t.alignmentPattern()
		}
	}
}

func (t *Terminal) plainEscape(final byte) {
	switch final {
	case '7': // DECSC
		t.saveCursor()
	case '8': // DECRC
		t.restoreCursor()
	case '=', '>': // DECKPAM, DECKPNM
		t.modes.AppKeypad = final == '='
	case 'D': // IND
		t.index()
	case 'E': // NEL
		t.index()
		t.moveToColumn(0)
	case 'H': // HTS
		t.tabs[t.cursor.x] = true
	case 'M': // RI
		t.reverseIndex()
	case 'Z': // DECID
		t.reply(deviceAttributes)
	case 'c': // RIS
		t.reset()
	case 'n', 'o': // LS2, LS3
		t.cursor.charsets.active = 2 + final - 'n'
	}
}

// command names a CSI sequence by all but its parameters.
type command struct{ marker, inter, final byte }

func (s *sequence) command() command { return command{s.marker, s.inter, s.final} }

func (t *Terminal) csi(s *sequence) {
	switch {
	case s.marker|s.inter != 0:
		t.privateCSI(s)
	case s.final == 'm':
		t.setStyle(s)
	case !t.moveCSI(s) && !t.editCSI(s):
		t.stateCSI(s)
	}
}

// moveCSI runs s if it moves the cursor.
func (t *Terminal) moveCSI(s *sequence) bool {
	switch n := s.amount(0); s.final {
	case 'A': // CUU
		t.moveDown(-n)
	case 'B': // CUD
		t.moveDown(n)
	case 'C', 'a': // CUF, HPR
		t.moveToColumn(t.cursor.x + n)
	case 'D': // CUB
		t.moveToColumn(t.cursor.x - n)
	case 'E': // CNL
		t.moveDown(n)
		t.moveToColumn(0)
	case 'F': // CPL
		t.moveDown(-n)
		t.moveToColumn(0)
	case 'G', '`': // CHA, HPA
		t.moveToColumn(n - 1)
	case 'H', 'f': // CUP, HVP
		t.moveTo(s.amount(1)-1, t.originRow()+n-1)
	case 'I': // CHT
		t.tab(n, +1)
	case 'Z': // CBT
		t.tab(n, -1)
	case 'd': // VPA
		t.moveTo(t.cursor.x, t.originRow()+n-1)
	case 'e': // VPR
		t.moveTo(t.cursor.x, t.cursor.y+n)
	default:
		return false
	}
	return true
}

// editCSI runs s if it changes what is on the screen.
func (t *Terminal) editCSI(s *sequence) bool {
	switch c, n := &t.cursor, s.amount(0); s.final {
	case 'J':
		t.eraseInDisplay(s.param(0))
	case 'K':
		t.eraseInLine(s.param(0))
	case '@': // ICH
		t.row().insert(c.x, n, t.cols, c.pen.blank())
		c.wrapNext = false
	case 'P': // DCH
		t.row().remove(c.x, n, t.cols, c.pen.blank())
		c.wrapNext = false
	case 'X': // ECH
		t.row().fill(c.x, min(c.x+n, t.cols), t.cols, c.pen.blank())
		c.wrapNext = false
	case 'L': // IL
		t.editLines(t.shiftDown, n)
	case 'M': // DL
		t.editLines(t.shiftUp, n)
	case 'S': // SU
		t.scrollUp(n)
	case 'T': // SD; with more parameters, a kind of mouse tracking
		if s.count <= 1 {
			t.shiftDown(t.top, n)
		}
	case 'b':
		t.repeat(n)
	default:
		return false
	}
	return true
}

func (t *Terminal) stateCSI(s *sequence) {
	switch s.final {
	case 'g':
		t.clearTabs(s.param(0))
	case 'h', 'l':
		t.setModes(s)
	case 'r':
		t.setMargins(s.param(0), s.param(1))
	case 's':
		t.saveCursor()
	case 'u':
		t.restoreCursor()
	case 't':
		t.windowOperation(s)
	default:
		t.answerCSI(s)
	}
}

func (t *Terminal) privateCSI(s *sequence) {
	switch s.command() {
	case command{'?', 0, 'h'}, command{'?', 0, 'l'}:
		t.setModes(s)
	case command{'?', 0, 'J'}, command{'?', 0, 'K'}: // DECSED, DECSEL
		t.eraseUnprotected(s)
	case command{0, '"', 'q'}: // DECSCA
		if pen, n := &t.cursor.pen, s.param(0); n <= 2 {
			pen.look = pen.look&^protected | pick(n == 1, protected, 0)
		}
	case command{0, '!', 'p'}:
		t.softReset()
	case command{0, ' ', 'q'}: // DECSCUSR
		if n := s.param(0); n <= maxCursorStyle {
			t.modes.cursorStyle = uint8(n)
		}
	case command{'>', 0, 'm'}: // XTMODKEYS
		if s.count == 0 || s.param(0) == otherKeysResource {
			t.modes.otherKeys = uint8(min(s.param(1), 2))
		}
	default:
		t.answerCSI(s)
	}
}
