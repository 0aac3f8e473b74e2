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

// header names a session and its state. Between the two is a detail or the find bar, and after them are buttons.
type header struct {
	*fyne.Container
	bar                 *kit.Box
	mark                *kit.Icon
	name, detail, state *kit.Text
	find                *findBar
	buttons             *buttonRow
	step                *stepButton
	more                *kit.IconButton
	ground              *kit.Box
	// urgent says that the detail may take room from the name.
	urgent bool
	// left and right are the room that a child's header leaves for the tab bar.
	left, right float32

	// These show in a tile only.
	expand, tick *kit.IconButton
	cover        *cover
}

func newHeader(find *findBar, showMenu func()) *header {
	h := &header{
		ground: kit.NewBox(kit.Tile, 0), bar: kit.NewBox(kit.Idle, 0), mark: kit.NewMark(present.Idle), find: find, buttons: newButtonRow(), step: newStepButton(),
		name:   kit.NewText("", kit.Font{Size: kit.NameSize, Bold: true}, kit.Ink),
		detail: kit.NewText("", kit.Font{Size: kit.ChipSize}, kit.Muted),
		state:  kit.NewText("", kit.Font{Size: kit.TailSize}, kit.Muted),
	}
	h.more = kit.NewIconButton(glyph.More, showMenu).WithHint("Menu")
	h.expand, h.tick = kit.NewIconButton(glyph.Expand, nil).WithHint("Show in full"), kit.NewIconButton(glyph.Square, nil).WithHint("Include in the broadcast")
	h.expand.Hidden, h.tick.Hidden = true, true
	h.Container = kit.Panel(h.place, h.ground, h.bar, h.mark, h.name, h.detail, h.state, find.Container, h.buttons.Container, h.step.Container, h.more, h.expand, h.tick)
	return h
}

// addTileControls adds the controls of a tile's header.
func (h *header) addTileControls(behind *cover, expand, tick func()) {
	h.cover, h.Objects = behind, append([]fyne.CanvasObject{behind}, h.Objects...)
	h.expand.OnClick, h.expand.Hidden, h.tick.OnClick = expand, false, tick
}

// hideTitle is for a child, which its tab names.
func (h *header) hideTitle() { h.bar.Hidden, h.mark.Hidden, h.name.Hidden = true, true, true }

func (h *header) setInsets(left, right float32) {
	h.left, h.right = left, right
	h.place(h.Size())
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

func (h *header) setDetail(text string, ink kit.Token, urgent bool) {
	h.urgent = urgent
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

	if !h.name.Visible() {
		nameX = h.left
	}
	right := size.Width - h.right
	fromRight := func(o fyne.CanvasObject, space, width, height float32) {
		right -= space + width
		kit.Put(o, right, (size.Height-height)/2, width, height)
	}
	fromRight(h.more, gap/2, side, side)
	if h.expand.Visible() {
		fromRight(h.expand, 0, side, side)
	}
	// In a narrow window the buttons give way to the name and to the find bar. The menu has their commands too.
	const leastForName = 220
	needed := float32(leastForName)
	if h.find.Visible() {
		needed += findBarWidth
	}
	hasStep := h.step.width() > 0 && right-nameX-h.step.width() >= needed
	kit.SetVisible(h.Container, h.step.Container, hasStep)
	if hasStep {
		fromRight(h.step.Container, gap/2, h.step.width(), side)
		right -= gap / 2
	}
	hasButtons := len(h.buttons.buttons) > 0 && right-nameX-h.buttons.width() >= needed
	kit.SetVisible(h.Container, h.buttons.Container, hasButtons)
	if hasButtons {
		fromRight(h.buttons.Container, gap/2, h.buttons.width(), side)
		right -= gap
	}
	stateWidth := h.state.Width()
	if h.find.Visible() && size.Width < findBarWidth*3/2 {
		stateWidth = 0
	}
	fromRight(h.state, gap/2, stateWidth, size.Height)
	if h.find.Visible() {
		fromRight(h.find.Container, gap, min(findBarWidth, max(right-nameX-gap, 0)), size.Height)
	}
	room := max(right-nameX-gap, 0)
	nameWidth := min(h.name.Width(), room)
	if !h.name.Visible() {
		nameWidth = 0
	} else if !h.find.Visible() && h.urgent {
		nameWidth = min(nameWidth, max(room-h.detail.Width()-2*gap, room/2))
	}
	kit.Put(h.name, nameX, 0, nameWidth, size.Height)
	detailX := nameX + nameWidth + 1.5*gap
	kit.Put(h.detail, detailX, 0, right-gap-detailX, size.Height)
}
