package terminal

import (
	"fyne.io/fyne/v2"

	"perch/sessions"
	"perch/ui/glyph"
	"perch/ui/kit"
	"perch/ui/present"
)

const (
	headerHeight float32 = 36
	gap          float32 = 8
)

// header names a session and its state. Between the two is a detail or the find bar.
type header struct {
	*fyne.Container
	bar                 *kit.Box
	mark                *kit.Icon
	name, detail, state *kit.Text
	find                *findBar
	more                *kit.IconButton
	ground              *kit.Box
}

func newHeader(find *findBar, showMenu func()) *header {
	h := &header{
		ground: kit.NewBox(kit.Tile, 0), bar: kit.NewBox(kit.Idle, 0), mark: kit.NewMark(present.Idle), find: find,
		name:   kit.NewText("", kit.Font{Size: kit.NameSize, Bold: true}, kit.Ink),
		detail: kit.NewText("", kit.Font{Size: kit.ChipSize}, kit.Muted),
		state:  kit.NewText("", kit.Font{Size: kit.TailSize}, kit.Muted),
	}
	h.more = kit.NewIconButton(glyph.More, showMenu)
	h.Container = kit.Panel(h.place, h.ground, h.bar, h.mark, h.name, h.detail, h.state, find.Container, h.more)
	return h
}

func (h *header) show(s sessions.Session) {
	tone := present.ToneOf(s.Status.State)
	h.bar.SetFill(kit.ToneColor(tone))
	h.mark.SetTone(tone)
	h.name.Set(s.Name, kit.Ink)
	h.state.Set(present.Label(s.Status.State), kit.ToneInk(tone))
	h.place(h.Size())
}

func (h *header) setDetail(text string, ink kit.Token) {
	h.detail.Set(text, ink)
	h.place(h.Size())
}

func (h *header) setFinding(finding bool) {
	kit.Reveal(h.Container, h.find.Container, finding)
	kit.Reveal(h.Container, h.detail, !finding)
	h.place(h.Size())
}

func (h *header) place(size fyne.Size) {
	const barWidth, nameX = 4, 14 + kit.IconSize + 6
	h.ground.Resize(size)
	kit.Put(h.bar, 0, 0, barWidth, size.Height)
	kit.Put(h.mark, 14, (size.Height-kit.IconSize)/2, kit.IconSize, kit.IconSize)

	right := size.Width
	fromRight := func(o fyne.CanvasObject, space, width, height float32) {
		right -= space + width
		kit.Put(o, right, (size.Height-height)/2, width, height)
	}
	fromRight(h.more, gap/2, kit.ButtonHeight, kit.ButtonHeight)
	fromRight(h.state, gap/2, h.state.Width(), size.Height)
	room := max(right-nameX-3*gap, 0)
	if h.find.Visible() {
		fromRight(h.find.Container, gap, min(findBarWidth, room+2*gap), size.Height)
	} else {
		fromRight(h.detail, 2*gap, min(h.detail.Width(), max(room-h.name.Width(), room/3)), size.Height)
	}
	kit.Put(h.name, nameX, 0, right-gap-nameX, size.Height)
}
