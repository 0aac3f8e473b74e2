package sidebar

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"perch/internal/api"
	"perch/internal/tool/git"
	"perch/sessions"
	"perch/ui/glyph"
	"perch/ui/kit"
	"perch/ui/present"
)

const (
	tileMargin = 8
	tileRadius = 6
	barWidth   = 4
	nameLeft   = 32
	textLeft   = 14
	tileInset  = 10
	tailHeight = 17
)

// tileState is everything that decides how a tile is drawn.
type tileState struct {
	present.Row
	density          density
	height           float32
	selected, cursor bool
}

// tile is one session.
type tile struct {
	widget.BaseWidget
	kit.Hover
	list    *list
	shifted bool // Shift was held when the button went down
	tileState

	back, bar, ring  *kit.Box
	mark, flag       *kit.Icon
	name, time, tail *kit.Text
	// more are the further lines of a question.
	more            [questionLines - 1]*kit.Text
	chips, warnings *chipRow
	drawer          *drawer
}

func newTile(l *list, id sessions.ID) *tile {
	t := &tile{
		list: l, warnings: newChipRow(kit.Ink), drawer: newDrawer(l.sidebar, id),
		bar:  kit.NewEndBox(kit.Idle, barWidth, 0),
		back: kit.NewEndBox(kit.Tile, 0, tileRadius),
		ring: kit.NewEndBox(kit.Clear, barWidth, tileRadius),
		mark: kit.NewMark(present.Idle),
		flag: kit.NewIcon(glyph.Warning, kit.Ink),
		name: kit.NewText("", kit.Font{Size: kit.NameSize, Bold: true}, kit.Ink),
		time: kit.NewText("", kit.Font{Size: kit.TailSize}, kit.Muted),
		tail: kit.NewText("", tailFont(), kit.Muted),
	}
	for i := range t.more {
		t.more[i] = kit.NewText("", tailFont(), kit.Ink)
	}
	t.chips = newChipRow(kit.Muted)
	t.chips.link(present.Pull, l.sidebar.click(t.openPull), t)
	t.chips.link(present.Lines, l.sidebar.click(func() { l.sidebar.commands.ShowChanges(id, git.BranchPoint) }), t)
	t.chips.link(present.SendCheck, l.sidebar.click(func() {
		l.sidebar.commands.Call(api.SendCheckFailure, id, "The check's output could not be sent")
	}), t)
	for i := range present.PortChips {
		t.chips.link(present.Port, l.sidebar.click(func() { t.openPort(i) }), t)
	}
	t.ring.SetOutline(kit.Ink)
	hint := l.sidebar.hintFor(t, t.note)
	t.OnHover = func(inside bool) {
		t.paint()
		if inside && t.cramped() {
			l.sidebar.makeRoom(id)
		}
		hint(inside)
	}
	t.ExtendBaseWidget(t)
	return t
}

func (t *tile) set(to tileState) {
	to.density = to.density.forRow(to.Row)
	if to.height < to.density.lines(to.Row, nil) { // it is held at the height that it had
		to.density.question = 0
	}
	t.tileState = to
	t.paint()
	t.place(t.Size())
}

// cramped reports whether the tile is held at a height that leaves something out.
func (t *tile) cramped() bool { return t.height < t.density.wants(t.Row, t.drawer) }

func (t *tile) paint() {
	fill, nameInk, timeInk, tailInk := kit.Tile, kit.Ink, kit.Muted, kit.Muted
	switch {
	case t.Tone == present.Waiting && (t.selected || t.Hovered()):
		fill = kit.WaitingLit
	case t.Tone == present.Waiting:
		fill = kit.WaitingTile
	case t.selected:
		fill = kit.Selected
	case t.Hovered():
		fill = kit.Hovered
	}
	switch t.Tone {
	case present.Waiting:
		timeInk, tailInk = kit.Waiting, kit.Ink
	case present.Failed:
		timeInk = kit.Failed
	case present.Dim, present.Unreachable:
		nameInk = kit.Muted
	}
	if t.Asks {
		timeInk, tailInk = kit.ToneInk(present.Finished), kit.Ink
	}
	t.back.SetFill(fill)
	t.bar.SetFill(barColor(t.Tone))
	t.mark.SetTone(t.Tone)
	t.name.Set(t.Name, nameInk)
	t.time.Set(t.Time, timeInk)
	kit.SetVisible(t, t.ring, t.cursor)
	kit.SetVisible(t, t.name, t.density.words)
	kit.SetVisible(t, t.time, t.density.words)
	t.chips.set(t.Chips())
	t.warnings.set(t.Warnings())

	open := t.density.words && t.drawer.height > 0 && !t.cramped()
	if open && !t.drawer.panel.Visible() {
		t.drawer.guard.Reset()
	}
	lines := t.height
	if open {
		lines = t.density.lines(t.Row, t.drawer)
	}
	kit.SetVisible(t, t.drawer.panel, open)
	kit.SetVisible(t, t.tail, t.density.tail && lines >= t.density.tailBottom())
	t.setTail(tailInk)
	kit.SetVisible(t, t.chips.panel, t.density.tail && t.HasChips() && lines >= t.density.chipsBottom())
	kit.SetVisible(t, t.warnings.panel, t.density.tail && len(t.Notes) > 0 && lines >= t.density.lines(t.Row, nil))
	kit.SetVisible(t, t.flag, t.density.words && len(t.Notes) > 0 && !t.warnings.panel.Visible())
}

func (t *tile) setTail(ink kit.Token) {
	lines := []string{t.Tail}
	if t.density.question > 0 {
		lines = tailLines(t.Row)
	}
	t.tail.Set(lines[0], ink)
	for i, text := range t.more {
		if i+1 < len(lines) {
			text.Set(lines[i+1], ink)
		}
		kit.SetVisible(t, text, i+1 < len(lines) && t.tail.Visible())
	}
}

func barColor(tone present.Tone) kit.Token {
	if tone == present.Dim || tone == present.Unreachable {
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
	nameRight := timeLeft - 8
	if t.flag.Visible() {
		kit.Put(t.flag, nameRight-chipIcon, (line-chipIcon)/2, chipIcon, chipIcon)
		nameRight -= chipIcon + 4
	}
	kit.Put(t.name, nameLeft, 0, nameRight-nameLeft, line)
	kit.Put(t.time, timeLeft, 0, timeWidth, line)
	d, width := t.density, size.Width-textLeft-tileInset
	kit.Put(t.tail, textLeft, d.tailTop, width, tailHeight)
	for i, text := range t.more {
		kit.Put(text, textLeft, d.tailTop+float32(i+1)*tailHeight, width, tailHeight)
	}
	kit.Put(t.chips.panel, textLeft, d.chipsTop(), width, chipsHeight)
	kit.Put(t.warnings.panel, textLeft, d.warningTop(t.Row), width, chipsHeight)
	kit.Put(t.drawer.panel, textLeft, t.density.lines(t.Row, t.drawer), drawerWidth, t.drawer.height)
}

func (t *tile) Tapped(*fyne.PointEvent) {
	s := t.list.sidebar
	s.click(func() {
		if t.shifted && t.IsSession() {
			s.commands.OpenWindow(t.ID)
		} else {
			s.open(t.Row)
		}
	})()
}

// MouseDown alone is told of Shift, because the sidebar does not have the keyboard.
func (t *tile) MouseDown(e *desktop.MouseEvent) { t.shifted = e.Modifier&fyne.KeyModifierShift != 0 }
func (*tile) MouseUp(*desktop.MouseEvent)       {}

func (t *tile) openPull() {
	if pull, ok := t.PrimaryPull(); ok {
		t.list.sidebar.commands.OpenLink(t.ID, pull.URL)
	}
}

func (t *tile) openPort(i int) {
	if i < len(t.Stats.Ports) {
		t.list.sidebar.commands.OpenLink(t.ID, present.PortURL(t.Stats.Ports[i]))
	}
}

func (t *tile) TappedSecondary(*fyne.PointEvent) {
	s := t.list.sidebar
	s.openTileMenu(t.Row, s.overlay.Pointer())
}

func (t *tile) Dragged(e *fyne.DragEvent) { t.list.drag(t, e) }
func (t *tile) DragEnd()                  { t.list.drop(t) }

func (t *tile) CreateRenderer() fyne.WidgetRenderer {
	return &kit.Parts{Of: []fyne.CanvasObject{
		t.back, t.bar, t.mark, t.name, t.flag, t.time, t.tail, t.more[0], t.more[1], t.chips.panel, t.warnings.panel, t.drawer.panel, t.ring,
	}, Place: t.place}
}
