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

	// These show in a tile only.
	zoom, tick *kit.IconButton
	cover      *cover
}

func newHeader(find *findBar, showMenu func()) *header {
	h := &header{
		ground: kit.NewBox(kit.Tile, 0), bar: kit.NewBox(kit.Idle, 0), mark: kit.NewMark(present.Idle), find: find,
		name:   kit.NewText("", kit.Font{Size: kit.NameSize, Bold: true}, kit.Ink),
		detail: kit.NewText("", kit.Font{Size: kit.ChipSize}, kit.Muted),
		state:  kit.NewText("", kit.Font{Size: kit.TailSize}, kit.Muted),
	}
	h.more = kit.NewIconButton(glyph.More, showMenu)
	h.zoom, h.tick = kit.NewIconButton(glyph.Expand, nil), kit.NewIconButton(glyph.Square, nil)
	h.zoom.Hidden, h.tick.Hidden = true, true
	h.Container = kit.Panel(h.place, h.ground, h.bar, h.mark, h.name, h.detail, h.state, find.Container, h.more, h.zoom, h.tick)
	return h
}

// addTileControls adds the controls of a tile's header.
func (h *header) addTileControls(behind *cover, zoom, tick func()) {
	h.cover, h.Objects = behind, append([]fyne.CanvasObject{behind}, h.Objects...)
	h.zoom.OnClick, h.zoom.Hidden, h.tick.OnClick = zoom, false, tick
}

func (h *header) setTick(box glyph.Shape) {
	h.tick.SetShape(box)
	kit.SetVisible(h.Container, h.tick, box != glyph.None)
	h.place(h.Size())
}

func (h *header) show(s sessions.Session, state string) {
	tone := present.ToneOf(s.Status.State)
	h.bar.SetFill(kit.ToneColor(tone))
	h.mark.SetTone(tone)
	h.name.Set(s.Name, kit.Ink)
	h.state.Set(state, kit.ToneInk(tone))
	h.place(h.Size())
}

func (h *header) setDetail(text string, ink kit.Token) {
	h.detail.Set(text, ink)
	h.place(h.Size())
}

func (h *header) setFinding(finding bool) {
	kit.SetVisible(h.Container, h.find.Container, finding)
	kit.SetVisible(h.Container, h.detail, !finding)
	h.place(h.Size())
}

func (h *header) place(size fyne.Size) {
	const barWidth, side = 4, kit.ButtonHeight
	h.ground.Resize(size)
	if h.cover != nil {
		h.cover.Resize(size)
	}
	markX := float32(14)
	if h.tick.Visible() {
		kit.Put(h.tick, gap, (size.Height-side)/2, side, side)
		markX = gap + side + 2
	}
	nameX := markX + kit.IconSize + 6
	kit.Put(h.bar, 0, 0, barWidth, size.Height)
	kit.Put(h.mark, markX, (size.Height-kit.IconSize)/2, kit.IconSize, kit.IconSize)

	right := size.Width
	fromRight := func(o fyne.CanvasObject, space, width, height float32) {
		right -= space + width
		kit.Put(o, right, (size.Height-height)/2, width, height)
	}
	fromRight(h.more, gap/2, side, side)
	if h.zoom.Visible() {
		fromRight(h.zoom, 0, side, side)
	}
	stateWidth := h.state.Width()
	if h.find.Visible() && size.Width < findBarWidth*3/2 {
		stateWidth = 0
	}
	fromRight(h.state, gap/2, stateWidth, size.Height)
	room := max(right-nameX-3*gap, 0)
	if h.find.Visible() {
		fromRight(h.find.Container, gap, min(findBarWidth, room+2*gap), size.Height)
	} else {
		width := min(h.detail.Width(), max(room-h.name.Width(), room/2))
		fromRight(h.detail, min(width, 2*gap), width, size.Height)
	}
	kit.Put(h.name, nameX, 0, right-gap-nameX, size.Height)
}
