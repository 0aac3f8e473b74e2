package vt

import (
	"fmt"
	"image/color"
	"strconv"
	"strings"
)

// deviceAttributes says: a VT220 with colour.
const deviceAttributes = "\x1b[?62;22c"

func (t *Terminal) reply(answer string) { t.replyf("%s", answer) }

func (t *Terminal) replyf(format string, args ...any) {
	if t.opts.Reply != nil {
		t.scratch = fmt.Appendf(t.scratch[:0], format, args...)
		t.opts.Reply(t.scratch)
	}
}

// answerCSI answers s if it is a query about something that we implement.
func (t *Terminal) answerCSI(s *sequence) {
	switch s.command() {
	case command{0, 0, 'n'}, command{'?', 0, 'n'}:
		t.answerStatus(s)
	case command{0, '$', 'p'}, command{'?', '$', 'p'}: // DECRQM
		t.replyf("\x1b[%v;%d$y", s.mode(0), t.modeStatus(s.mode(0)))
	case command{'?', 0, 'm'}: // XTQMODKEYS
		if s.param(0) == otherKeysResource {
			t.replyf("\x1b[>%d;%dm", otherKeysResource, t.modes.otherKeys)
		}
	default:
		if s.param(0) == 0 { // or else an echoed answer would be a new query
			t.answerIdentity(s.command())
		}
	}
}

func (t *Terminal) answerIdentity(c command) {
	switch c {
	case command{0, 0, 'c'}:
		t.reply(deviceAttributes)
	case command{'>', 0, 'c'}:
		// The first xterm with SGR mouse reports, which is how vim decides to use them.
		t.reply("\x1b[>1;277;0c")
	case command{'>', 0, 'q'}: // XTVERSION
		t.replyf("\x1bP>|%s\x1b\\", strings.TrimSpace("Perch "+t.opts.Version))
	}
}

// answerStatus is DSR.
func (t *Terminal) answerStatus(s *sequence) {
	const health, position, colorScheme = -5, -6, 996
	row, col := t.cursor.y-t.originRow()+1, t.cursor.x+1
	switch s.mode(0) {
	case health:
		t.reply("\x1b[0n")
	case position:
		t.replyf("\x1b[%d;%dR", row, col)
	case -position:
		t.replyf("\x1b[?%d;%dR", row, col)
	case colorScheme:
		t.reply("\x1b[?997;1n") // dark
	}
}

// answerDCS answers DECRQSS, and XTGETTCAP with "no such capability".
func (t *Terminal) answerDCS(body string) {
	switch {
	case body == "$qm":
		t.replyf("\x1bP1$r%sm\x1b\\", t.cursor.pen.look.style(t.penExtra().underline).appendSGR(nil))
	case body == "$qr":
		t.replyf("\x1bP1$r%d;%dr\x1b\\", t.top+1, t.bottom+1)
	case body == `$q"q`:
		t.replyf("\x1bP1$r%d\"q\x1b\\", pick(t.cursor.pen.look&protected != 0, 1, 0))
	case body == "$q q":
		t.replyf("\x1bP1$r%d q\x1b\\", pick(t.modes.cursorStyle == 0, 2, t.modes.cursorStyle))
	case strings.HasPrefix(body, "$q"), strings.HasPrefix(body, "+q"):
		t.replyf("\x1bP0%cr\x1b\\", body[0])
	}
}

// answerPalette is OSC 4. The palette can be read but not changed.
func (t *Terminal) answerPalette(body, terminator string) {
	for range 256 {
		var index, spec string
		index, body, _ = strings.Cut(body, ";")
		spec, body, _ = strings.Cut(body, ";")
		i, err := strconv.ParseUint(index, 10, 8)
		if err != nil {
			return
		}
		if spec == "?" {
			t.replyf("\x1b]4;%d;%s%s", i, colorSpec(Palette(uint8(i))), terminator)
		}
	}
}

// answerColors is OSC 10, 11 and 12: text, background and cursor. Each further
// parameter is about the next of them.
func (t *Terminal) answerColors(first int, body, terminator string) {
	colors := [...]color.RGBA{Foreground(), Background(), Foreground()}
	for i := first; i < len(colors); i++ {
		var spec string
		spec, body, _ = strings.Cut(body, ";")
		if spec == "?" {
			t.replyf("\x1b]1%d;%s%s", i, colorSpec(colors[i]), terminator)
		}
	}
}

func colorSpec(c color.RGBA) string {
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("rgb:%04x/%04x/%04x", r, g, b)
}
