package sidebar

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"perch/sessions"
	"perch/ui/kit"
	"perch/ui/popup"
	"perch/ui/present"
)

// density is how much room a tile gets.
type density struct {
	gap, margin float32
	// firstLine is the height of the band that holds the mark, the name and the time.
	firstLine   float32
	words, tail bool
}

func roomy() density {
	return density{gap: 5, margin: tileMargin, firstLine: 30, words: true, tail: true}
}
func compact() density { return density{gap: 3, margin: tileMargin, firstLine: 24, words: true} }
func folded() density  { return density{gap: 3, margin: 3, firstLine: 24} }

const (
	tileMargin = 8
	tileRadius = 6
	barWidth   = 4
	nameLeft   = 32
	textLeft   = 14
	tileInset  = 10

	tailTop, tailBottom   = 24, 48
	chipsTop, chipsBottom = 41, 63
)

// lines is the height of what stands above a tile's drawer, which may be nil.
// A request takes the place of the tail and the chips.
func (d density) lines(row present.Row, open *drawer) float32 {
	switch {
	case !d.tail:
		return d.firstLine
	case open != nil && open.sheet != nil:
		return tailTop + 2
	case row.HasChips():
		return chipsBottom
	}
	return tailBottom
}

// wants is the height that shows all of a tile.
func (d density) wants(row present.Row, open *drawer) float32 {
	if open == nil || !d.words {
		return d.lines(row, nil)
	}
	return d.lines(row, open) + open.height
}

// look is everything that decides how a tile is drawn.
type look struct {
	present.Row
	density          density
	height           float32
	selected, cursor bool
}

// tile is one session.
type tile struct {
	widget.BaseWidget
	kit.Hover
	list *list
	look
	hovered bool

	back, bar, ring  *kit.Box
	mark             *kit.Icon
	name, time, tail *kit.Text
	chips            *chipRow
	drawer           *drawer
}

func newTile(l *list, id sessions.ID) *tile {
	t := &tile{
		list: l, chips: newChipRow(), drawer: newDrawer(l.sidebar, id),
		bar:  kit.NewEndBox(kit.Idle, barWidth, 0),
		back: kit.NewEndBox(kit.Tile, 0, tileRadius),
		ring: kit.NewEndBox(kit.Clear, barWidth, tileRadius),
		mark: kit.NewMark(present.Idle),
		name: kit.NewText("", kit.Font{Size: kit.NameSize, Bold: true}, kit.Ink),
		time: kit.NewText("", kit.Font{Size: kit.TailSize}, kit.Muted),
		tail: kit.NewText("", kit.Font{Size: kit.TailSize}, kit.Muted),
	}
	t.ring.SetOutline(kit.Ink)
	hint := l.sidebar.hintFor(t, t.note)
	t.OnHover = func(inside bool) {
		t.hovered = inside
		if t.paint(); inside && t.cramped() {
			l.sidebar.makeRoom(id)
		}
		hint(inside)
	}
	t.ExtendBaseWidget(t)
	return t
}

func (t *tile) set(to look) {
	t.look = to
	t.paint()
	t.place(t.Size())
}

// cramped reports whether the tile is held at a height that leaves something out.
func (t *tile) cramped() bool { return t.height < t.density.wants(t.Row, t.drawer) }

func (t *tile) paint() {
	fill, nameInk, timeInk, tailInk := kit.Tile, kit.Ink, kit.Muted, kit.Muted
	switch {
	case t.Tone == present.Waiting && (t.selected || t.hovered):
		fill = kit.WaitingLit
	case t.Tone == present.Waiting:
		fill = kit.WaitingTile
	case t.selected:
		fill = kit.Selected
	case t.hovered:
		fill = kit.Hovered
	}
	switch t.Tone {
	case present.Waiting:
		timeInk, tailInk = kit.Waiting, kit.Ink
	case present.Failed:
		timeInk = kit.Failed
	case present.Dim:
		nameInk = kit.Muted
	}
	t.back.SetFill(fill)
	t.bar.SetFill(barColor(t.Tone))
	t.mark.SetTone(t.Tone)
	t.name.Set(t.Name, nameInk)
	t.time.Set(t.Time, timeInk)
	t.tail.Set(t.Tail, tailInk)
	kit.Reveal(t, t.ring, t.cursor)
	kit.Reveal(t, t.name, t.density.words)
	kit.Reveal(t, t.time, t.density.words)
	t.chips.set(present.Chips(t.Facts, t.Activity))

	open := t.density.words && t.drawer.height > 0 && !t.cramped()
	if open && !t.drawer.panel.Visible() {
		t.drawer.guard.Disturb()
	}
	lines := t.height
	if open {
		lines = t.density.lines(t.Row, t.drawer)
	}
	kit.Reveal(t, t.drawer.panel, open)
	kit.Reveal(t, t.tail, t.density.tail && lines >= tailBottom)
	kit.Reveal(t, t.chips.panel, t.density.tail && lines >= chipsBottom)
}

func barColor(tone present.Tone) kit.Token {
	if tone == present.Dim {
		return kit.Border
	}
	return kit.ToneColor(tone)
}

func (t *tile) place(size fyne.Size) {
	line := t.density.firstLine
	t.ring.Resize(size)
	kit.Put(t.bar, 0, 0, barWidth, size.Height)
	kit.Put(t.back, barWidth, 0, size.Width-barWidth, size.Height)

	markLeft := float32(11)
	if !t.density.words {
		markLeft = barWidth + 2
	}
	timeWidth := t.time.Width()
	timeLeft := float32(int(size.Width+0.5)) - tileInset - timeWidth
	kit.Put(t.mark, markLeft, (line-kit.IconSize)/2, kit.IconSize, kit.IconSize)
	kit.Put(t.name, nameLeft, 0, timeLeft-8-nameLeft, line)
	kit.Put(t.time, timeLeft, 0, timeWidth, line)
	kit.Put(t.tail, textLeft, tailTop, size.Width-textLeft-tileInset, chipsTop-tailTop)
	kit.Put(t.chips.panel, textLeft, chipsTop, size.Width-textLeft-tileInset, chipsHeight)
	kit.Put(t.drawer.panel, textLeft, t.density.lines(t.Row, t.drawer), drawerWidth, t.drawer.height)
}

// note is what the tile cannot show whole or spell out, which may be nothing.
func (t *tile) note() popup.Note {
	var note popup.Note
	asking := t.drawer.sheet != nil && t.drawer.panel.Visible()
	if t.Gone || asking && !t.name.Cut() {
		return note
	}
	note.Lists, note.Footnote = present.Lists(t.Activity, t.list.sidebar.now()), present.Explain(t.Facts)
	if t.density.tail && !t.name.Cut() && !t.tail.Cut() {
		return note
	}
	note.Title, note.Status, note.StatusInk = t.Name, t.State, kit.ToneInk(t.Tone)
	note.Footnote = strings.TrimSpace(t.Folder + "\n" + note.Footnote)
	if t.Tail != t.Folder && !asking {
		note.Body = t.Tail
	}
	return note
}

func (t *tile) Tapped(*fyne.PointEvent) {
	s := t.list.sidebar
	s.click(func() { s.open(t.Row) })()
}

func (t *tile) TappedSecondary(*fyne.PointEvent) {
	s := t.list.sidebar
	s.openTileMenu(t.Row, s.overlay.Pointer())
}

func (t *tile) Dragged(e *fyne.DragEvent) { t.list.drag(t, e) }
func (t *tile) DragEnd()                  { t.list.drop(t) }

func (t *tile) CreateRenderer() fyne.WidgetRenderer {
	return &kit.Parts{Of: []fyne.CanvasObject{t.back, t.bar, t.mark, t.name, t.time, t.tail, t.chips.panel, t.drawer.panel, t.ring}, Place: t.place}
}
