package claude

import (
	"context"
	"regexp"
	"strings"
	"time"
	"unicode"

	"perch/internal/vt"
	"perch/sessions/agent"
	"perch/sessions/agent/claude/machine"
)

// inputBox is what the screen shows of Claude's input box: the rows around the cursor that lie
// between two rules, of which the first begins with a prompt sign.
type inputBox struct {
	state machine.BoxState
	shell bool
	// text is what comes before the cursor, since a hint may follow it. With no box it is the cursor's row.
	text string
	col  int  // the cursor's
	more bool // text follows the cursor
}

// promptWidth is that of the prompt sign and its space, by which every row of the box is indented.
const promptWidth = 2

func (f *follower) inputBox() (box inputBox) {
	f.keeper.ReadScreen(func(t *vt.Terminal) { box = readInputBox(t) })
	return box
}

func readInputBox(t *vt.Terminal) inputBox {
	cursor, extent := t.Cursor(), t.Extent()
	var line vt.Line
	margin := func(n int) string {
		line = t.Line(n, line.Cells)
		return strings.TrimSpace(line.At(0).Text + line.At(1).Text)
	}
	first, last := cursor.Line, cursor.Line
	for first > extent.First && margin(first) == "" {
		first--
	}
	for last+1 < extent.End && margin(last+1) == "" {
		last++
	}
	const rule = "──"
	sign := margin(first)
	// The sign of a long text goes off the top of the box, or of the scrollback.
	scrolled := first < cursor.Line && (sign == "" || sign == rule && strings.Contains(t.TextIn(t.LineAt(vt.Pos{Line: first})), "↑"))
	signed := (sign == "❯" || sign == ">" || sign == "!") && margin(first-1) == rule
	if scrolled {
		first++
	}
	if !signed && !scrolled || margin(last+1) != rule {
		return inputBox{text: t.TextIn(vt.Range{Start: vt.Pos{Line: cursor.Line}, End: cursor.Pos}), col: cursor.Col}
	}

	box := inputBox{state: machine.BoxEmpty, shell: sign == "!", col: cursor.Col, more: textAfter(t, cursor.Pos, last)}
	switch start := (vt.Pos{Line: first, Col: promptWidth}); {
	case box.shell || scrolled || start.Before(cursor.Pos):
		box.state, box.text = machine.BoxFilled, t.TextIn(vt.Range{Start: start, End: cursor.Pos})
	case box.more:
		box.state = machine.BoxUnclear
	}
	return box
}

// textAfter reports whether there is more than a hint from the cursor to the end of the last row.
// A hint or a suggestion is faint, but for a first letter that stands for the cursor.
func textAfter(t *vt.Terminal, cursor vt.Pos, last int) bool {
	var line vt.Line
	solid, faint := 0, 0
	for n, from := cursor.Line, max(cursor.Col, promptWidth); n <= last; n, from = n+1, promptWidth {
		line = t.Line(n, line.Cells)
		for _, cell := range line.Cells[min(from, len(line.Cells)):] {
			switch {
			case strings.TrimSpace(cell.Text) == "":
			case cell.Style.Attr&vt.Faint != 0:
				faint++
			default:
				solid++
			}
		}
	}
	return solid > min(faint, 1) || faint == 0 && last > cursor.Line
}

// echoes reports whether something has been added since before. It does not ask what, as Claude folds, wraps and rewrites text.
func (b inputBox) echoes(before inputBox) bool {
	return b != before && (b.state == machine.BoxFilled || b.state == machine.BoxHidden && before.state == machine.BoxHidden)
}

// same reports whether both boxes hold one text, which a resize may have wrapped and scrolled anew.
func (b inputBox) same(other inputBox) bool {
	if b.state != machine.BoxFilled || other.state != machine.BoxFilled || b.shell != other.shell {
		return b == other
	}
	const scrolls = 40 // no box is too small to show that much
	short, long := squeezed(b.text), squeezed(other.text)
	if len(short) > len(long) {
		short, long = long, short
	}
	return short == long || len(short) >= scrolls && strings.HasSuffix(long, short)
}

// squeezed drops what wrapping changes, and what Claude removes at a first Enter to have it pressed again.
func squeezed(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || agent.Invisible(r) {
			return -1
		}
		return r
	}, text)
}

// hasOnly reports whether all that is in the box can have come from text.
func (b inputBox) hasOnly(text string) bool {
	folded := regexp.MustCompile(`\[[^\]]*#\s*\d[^\]]*\]|^[^\[]*\.\.\.\]`) // whole, or scrolled half out of sight
	hinted := strings.HasPrefix(text, "/")                                 // a command's arguments are hinted in a colour like any other
	return (!b.more || hinted) && inOrder(letters(folded.ReplaceAllString(b.text, "")), text)
}

// endsLike reports whether the box is seen to have the end of text.
func (b inputBox) endsLike(text string) bool {
	const enough = 60
	all, end := letters(text), letters(text[max(0, len(text)-enough):])
	return end != "" && strings.Index(all, end) == len(all)-len(end) && strings.HasSuffix(letters(b.text), end)
}

// watchInputBox tells the status what the box shows, whenever that or the status may have changed.
func (f *follower) watchInputBox(ctx context.Context) {
	const atMostEvery, doubtEvery = 30 * time.Millisecond, 100 * time.Millisecond
	for last := (inputBox{}); ctx.Err() == nil; time.Sleep(atMostEvery) {
		changed := f.keeper.Changed()
		box := f.inputBox()
		var again <-chan time.Time
		if f.sawBox(box.state) {
			again = time.After(doubtEvery)
		}
		if box.state != last.state {
			f.keeper.RecheckQueue()
		}
		last = box
		select {
		case <-f.keeper.Drawn():
		case <-changed:
		case <-again:
		case <-ctx.Done():
		}
	}
}

// sawBox reports whether the status wants another look soon.
func (f *follower) sawBox(state machine.BoxState) (again bool) {
	matters := false
	f.keeper.View(func(time.Time) { matters = f.machine.BoxMatters(state) })
	if matters { // else the update would only put off the moment at which the session counts as settled
		f.keeper.Update(func(now time.Time) { again = f.machine.Box(state, now) })
	}
	return again
}
