package vt

// moveTo puts the cursor at a place on the screen, within the scroll region
// in origin mode.
func (t *Terminal) moveTo(x, y int) {
	top, bottom := 0, t.rows-1
	if t.cursor.origin {
		top, bottom = t.top, t.bottom
	}
	t.cursor.x, t.cursor.y, t.cursor.wrapNext = clamp(x, 0, t.cols-1), clamp(y, top, bottom), false
}

func (t *Terminal) moveToColumn(x int) {
	t.cursor.x, t.cursor.wrapNext = clamp(x, 0, t.cols-1), false
}

// originRow returns the row that programs call the first.
func (t *Terminal) originRow() int {
	if t.cursor.origin {
		return t.top
	}
	return 0
}

// moveDown moves by n rows, up if n is negative, and stops at a margin in its way.
func (t *Terminal) moveDown(n int) {
	from := t.cursor.y
	y := from + n
	if from >= t.top {
		y = max(y, t.top)
	}
	if from <= t.bottom {
		y = min(y, t.bottom)
	}
	t.moveTo(t.cursor.x, y)
}

// index moves down a row, scrolling at the bottom margin.
func (t *Terminal) index() {
	t.cursor.wrapNext = false
	if t.cursor.y == t.bottom {
		t.scrollUp(1)
	} else if t.cursor.y < t.rows-1 {
		t.cursor.y++
	}
}

func (t *Terminal) reverseIndex() {
	if t.cursor.y == t.top {
		t.shiftDown(t.top, 1)
	} else {
		t.moveDown(-1)
	}
}

func (t *Terminal) backspace() {
	c := &t.cursor
	switch reverse := t.modes.reverseWrap && !t.modes.noWrap; {
	case reverse && c.wrapNext:
		c.wrapNext = false
	case reverse && c.x == 0 && c.y > t.originRow() && t.screen.rows[c.y-1].wrapped:
		t.moveTo(t.cols-1, c.y-1)
	default:
		t.moveToColumn(c.x - 1)
	}
}

// setMargins is DECSTBM. Rows count from 1, and 0 means the edge of the screen.
func (t *Terminal) setMargins(top, bottom int) {
	if bottom == 0 || bottom > t.rows {
		bottom = t.rows
	}
	top = max(top, 1)
	if top < bottom {
		t.top, t.bottom = top-1, bottom-1
		t.moveTo(0, 0)
	}
}

func (t *Terminal) saveCursor() { t.screen.saved = t.cursor }

func (t *Terminal) restoreCursor() {
	saved := t.screen.saved
	t.cursor = saved
	t.moveTo(saved.x, saved.y)
	t.cursor.wrapNext = saved.wrapNext && t.row().at(t.cursor.x).glyph != 0
}

type tabStops [MaxCols]bool

func defaultTabStops() (tabs tabStops) {
	tabs.resetFrom(1)
	return tabs
}

// resetFrom puts a stop at every eighth column, from column x on.
func (tabs *tabStops) resetFrom(x int) {
	for ; x < len(tabs); x++ {
		tabs[x] = x%8 == 0
	}
}

// tab moves over n tab stops, in the direction of step.
func (t *Terminal) tab(n, step int) {
	x := t.cursor.x
	for n > 0 && x+step >= 0 && x+step < t.cols {
		x += step
		if t.tabs[x] {
			n--
		}
	}
	if x != t.cursor.x {
		t.moveToColumn(x)
	}
}

// clearTabs is TBC.
func (t *Terminal) clearTabs(which int) {
	switch which {
	case 0:
		t.tabs[t.cursor.x] = false
	case 3:
		t.tabs = tabStops{}
	}
}
