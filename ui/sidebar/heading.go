package sidebar

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"perch/ui/glyph"
	"perch/ui/kit"
	"perch/ui/popup"
	"perch/ui/present"
)

// heading stands over a workspace's tiles. In the folded sidebar it is a rule, or an arrow if it is collapsed.
type heading struct {
	widget.BaseWidget
	kit.Hover
	kit.Click
	sidebar *Sidebar
	tileState

	back, rule    *kit.Box
	arrow         *kit.Icon
	name, account *kit.Text
	counters      counters
	add           *kit.IconButton
}

func newHeading(s *Sidebar) *heading {
	h := &heading{
		sidebar: s, tileState: tileState{Row: present.Row{Heading: &present.Heading{}}},
		back: kit.NewBox(kit.Clear, tileRadius), rule: kit.NewBox(kit.Border, 1),
		arrow: kit.NewIcon(glyph.None, kit.Muted), counters: newCounters(kit.ChipSize, chipIcon),
		name: kit.NewText("", kit.Font{Size: kit.ChipSize, Bold: true}, kit.Muted), account: kit.NewText("", chipFont(), kit.Muted),
	}
	h.OnClick = s.click(func() { s.collapse(h.Row, !h.Heading.Collapsed) })
	hint := s.hintFor(h, h.note)
	h.OnHover = func(inside bool) {
		h.set(h.tileState)
		hint(inside)
	}
	h.add = kit.NewIconButton(glyph.Plus, s.click(func() { s.commands.NewSessionIn(h.Group) }))
	h.add.OnHint = s.hintFor(h.add, func() popup.Note { return popup.Note{Title: "New session in " + h.Name} })
	h.ExtendBaseWidget(h)
	return h
}

func (h *heading) set(to tileState) {
	h.tileState = to
	ink, arrow, account := kit.Muted, glyph.Down, ""
	if h.Hovered() && isWorkspace(h.Row) {
		ink = kit.Ink
	}
	if h.Heading.Collapsed {
		arrow = glyph.Right
	}
	if h.Heading.Account != "" {
		account = " · " + h.Heading.Account
	}
	h.back.SetOutline(kit.InkIf(h.cursor))
	h.arrow.Set(arrow, ink)
	h.name.Set(strings.ToUpper(h.Name), ink)
	h.account.Set(account, kit.Muted)
	h.place(h.Size())
}

// isWorkspace reports whether a heading is that of a workspace, and not of the sessions outside any.
func isWorkspace(heading present.Row) bool {
	return heading.Group != "" && heading.Group != present.OutsideGroup && !heading.Gone
}

func (h *heading) place(size fyne.Size) {
	const left = 18
	words := h.density.words
	h.back.Resize(size)
	kit.SetVisible(h, h.name, words)
	kit.SetVisible(h, h.account, words)
	kit.SetVisible(h, h.add, words && isWorkspace(h.Row))
	kit.SetVisible(h, h.arrow, isWorkspace(h.Row) && (words || h.Heading.Collapsed))
	kit.SetVisible(h, h.rule, !words && !h.arrow.Visible())
	if !words {
		kit.Put(h.rule, 4, size.Height/2-1, size.Width-8, 2)
		kit.Put(h.arrow, (size.Width-chipIcon)/2, (size.Height-chipIcon)/2, chipIcon, chipIcon)
		h.counters.place(h, present.Counts{}, 0, 0, 0, 0)
		return
	}
	right := size.Width - size.Height - 2
	room := min(h.counters.width(h.Heading.Counts), right/2)
	kit.Put(h.add, size.Width-size.Height, 0, size.Height, size.Height)
	h.counters.place(h, h.Heading.Counts, right-room, 0, right, size.Height)
	right -= room + 6
	// The account is the one to keep in sight if the name is long.
	nameWidth := min(h.name.Width(), max(right-left-h.account.Width(), (right-left)/2))
	kit.Put(h.arrow, 3, float32(int(size.Height-chipIcon)/2), chipIcon, chipIcon)
	kit.Put(h.name, left, 0, nameWidth, size.Height)
	kit.Put(h.account, left+nameWidth, 0, right-left-nameWidth, size.Height)
}

func (h *heading) note() popup.Note {
	note := popup.Note{Title: h.Name, Status: h.Heading.Counts.String(), StatusInk: kit.Muted, Footnote: h.Folder}
	if h.Heading.Account != "" {
		note.Body = "Acts on GitHub as " + h.Heading.Account
	}
	return note
}

func (h *heading) TappedSecondary(*fyne.PointEvent) {
	h.sidebar.openHeadingMenu(h.Row, h.sidebar.overlay.Pointer())
}

func (h *heading) CreateRenderer() fyne.WidgetRenderer {
	return &kit.Parts{Of: append(h.counters.parts(), h.back, h.rule, h.arrow, h.name, h.account, h.add), Place: h.place}
}
