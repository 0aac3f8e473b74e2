package sidebar

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"perch/ui/kit"
	"perch/ui/popup"
	"perch/ui/present"
)

// density is how much room a tile gets.
type density struct {
	height, gap, margin float32
	// firstLine is the height of the band that holds the mark, the name and the time.
	firstLine   float32
	words, tail bool
}

func roomy() density {
	return density{height: 52, gap: 6, margin: 8, firstLine: 32, words: true, tail: true}
}
func compact() density { return density{height: 24, gap: 3, margin: 8, firstLine: 24, words: true} }
func folded() density  { return density{height: 24, gap: 3, margin: 3, firstLine: 24} }

const (
	tileRadius = 6
	barWidth   = 4
	nameLeft   = 32
	tileInset  = 10
)

// look is everything that decides how a tile is drawn.
type look struct {
	present.Row
	density          density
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
}

func newTile(l *list) *tile {
	t := &tile{
		list: l,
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
		t.paint()
		hint(inside)
	}
	t.ExtendBaseWidget(t)
	return t
}

func (t *tile) set(to look) {
	if to != t.look {
		t.look = to
		t.paint()
		t.place(t.Size())
	}
}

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
	kit.Reveal(t, t.tail, t.density.tail)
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
	kit.Put(t.tail, 14, 27, size.Width-14-tileInset, 17)
}

// note is the tile's text in whole, or nothing if the tile shows it all.
func (t *tile) note() popup.Note {
	if t.Gone || t.density.tail && !t.name.Cut() && !t.tail.Cut() {
		return popup.Note{}
	}
	note := popup.Note{Title: t.Name, Status: t.State, StatusInk: kit.ToneInk(t.Tone), Footnote: t.Folder}
	if t.Tail != t.Folder {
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
	return &kit.Parts{Of: []fyne.CanvasObject{t.back, t.bar, t.mark, t.name, t.time, t.tail, t.ring}, Place: t.place}
}
