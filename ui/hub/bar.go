package hub

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"perch/ui/glyph"
	"perch/ui/kit"
	"perch/ui/present"
)

const (
	barHeight float32 = 44
	gap       float32 = 10
	// The workspace's name is cut to fit, between these two widths.
	longestName, shortestName float32 = 220, 70
)

// bar has the workspace switcher, the screens' tabs, and the tools.
type bar struct {
	*fyne.Container
	shield   *shield
	switcher *tab
	tabs     []*tab
	// folded stands in for the tabs while there is no room for them.
	folded     *tab
	counts     *kit.Text
	countsText string // all the counts, of which some may not fit
	rule       *kit.Box
	// fixed is what always shows, common the tools of every screen, and tools all those that show now.
	fixed, common, tools []fyne.CanvasObject
}

func newBar(w *window) *bar {
	b := &bar{
		shield: newShield(), switcher: newTab("", glyph.Down, w.showSwitcher), rule: kit.NewBox(kit.Line, 0),
		counts: kit.NewText("", kit.Font{Size: kit.TailSize}, kit.Muted),
		common: []fyne.CanvasObject{
			kit.NewIconButton(glyph.Plus, w.newSession).WithHint("New session"),
			kit.NewIconButton(glyph.Search, func() { w.hub.Palette.Show(w.origin()) }).WithHint("Search"),
			kit.NewIconButton(glyph.Sliders, w.hub.Commands.ShowSettings).WithHint("Settings"),
		},
	}
	b.Container = kit.Panel(b.place)
	b.folded = newTab("", glyph.Down, w.showTabs)
	b.folded.setCurrent(true)
	b.fixed = []fyne.CanvasObject{b.shield, b.switcher, b.folded, b.counts, b.rule}
	for _, s := range w.screens {
		t := newTab(s.Title(), glyph.None, func() { w.chooseTab(s) })
		b.tabs, b.fixed = append(b.tabs, t), append(b.fixed, t)
	}
	return b
}

func (b *bar) show(v view, screens []Screen, current Screen) {
	for i, s := range screens {
		b.tabs[i].setCurrent(s == current)
	}
	if tools := slices.Concat(current.Tools(), b.common); !slices.Equal(tools, b.tools) {
		b.tools, b.Objects = tools, slices.Concat(b.fixed, tools)
		b.Refresh()
	}
	b.countsText = present.Count(v.sessions).String()
	kit.SetVisible(b.Container, b.counts, len(v.sessions) > 0)
	b.switcher.label.Set(v.name, kit.Ink)
	b.folded.label.Set(current.Title(), kit.Ink)
	b.place(b.Size())
}

// span is the room that objects take side by side.
func span[T fyne.CanvasObject](objects []T) (width float32) {
	for _, o := range objects {
		width += o.MinSize().Width + gap/2
	}
	return width
}

// fit returns what there is room for, and the room that is left for the switcher. First the
// tabs fold into a menu, and then the common tools go, each of which has a shortcut.
func (b *bar) fit(width float32) (tabs []*tab, tools []fyne.CanvasObject, room float32) {
	tabs, tools = b.tabs, b.tools
	least := min(b.switcher.MinSize().Width, shortestName+b.switcher.trim())
	left := func() float32 { return width - 2*gap - span(tabs) - span(tools) }
	if left() < least {
		tabs = []*tab{b.folded}
	}
	if left() < least {
		tools = tools[:max(len(tools)-len(b.common), 0)]
	}
	return tabs, tools, left()
}

func (b *bar) place(size fyne.Size) {
	const y = (barHeight - kit.ButtonHeight) / 2
	b.shield.Resize(size)
	kit.Put(b.rule, 0, size.Height-1, size.Width, 1)
	tabs, tools, room := b.fit(size.Width)
	for _, t := range append([]*tab{b.folded}, b.tabs...) {
		kit.SetVisible(b.Container, t, slices.Contains(tabs, t))
	}
	for _, tool := range b.common {
		kit.SetVisible(b.Container, tool, slices.Contains(tools, tool))
	}
	kit.Put(b.switcher, gap/2, y, min(b.switcher.MinSize().Width, room), kit.ButtonHeight)
	left, right := b.switcher.Size().Width+gap, size.Width-gap
	for _, t := range tabs {
		kit.Put(t, left, y, t.MinSize().Width, kit.ButtonHeight)
		left += t.Size().Width + gap/2
	}
	for _, tool := range slices.Backward(tools) {
		width := tool.MinSize().Width
		kit.Put(tool, right-width, y, width, kit.ButtonHeight)
		right -= width + gap/2
	}
	b.counts.Set(wholeCounts(b.countsText, right-left-2*gap), kit.Muted)
	kit.Put(b.counts, right-gap-b.counts.Width(), y, b.counts.Width(), kit.ButtonHeight)
}

// wholeCounts drops the last and least urgent counts until the rest fit, since part of
// a count means nothing.
func wholeCounts(tally string, room float32) string {
	for tally != "" && (kit.Font{Size: kit.TailSize}).Width(tally) > room {
		tally = tally[:max(strings.LastIndex(tally, " · "), 0)]
	}
	return tally
}

// A tab is a word to click in the bar, which may have a glyph after it.
type tab struct {
	widget.BaseWidget
	kit.Hover
	kit.Click
	back    *kit.Box
	label   *kit.Text
	shape   glyph.Shape
	current bool
}

func newTab(label string, shape glyph.Shape, tap func()) *tab {
	t := &tab{back: kit.NewBox(kit.Clear, 6), label: kit.NewText(label, kit.Font{Size: kit.NameSize, Bold: true}, kit.Muted), shape: shape}
	t.OnClick = tap
	t.OnHover = func(bool) { t.paint() }
	t.ExtendBaseWidget(t)
	return t
}

func (t *tab) setCurrent(current bool) {
	ink := kit.Muted
	t.current = current
	if current {
		ink = kit.Ink
	}
	t.label.Set(t.label.String(), ink)
	t.paint()
}

func (t *tab) paint() {
	fill := kit.Clear
	if t.current || t.Hovered() {
		fill = kit.Selected
	}
	t.back.SetFill(fill)
}

// trim is the width of all but the label.
func (t *tab) trim() float32 {
	if t.shape == glyph.None {
		return 2 * gap
	}
	return 2*gap + kit.IconSize
}

func (t *tab) MinSize() fyne.Size {
	return fyne.NewSize(min(t.label.Width(), longestName)+t.trim(), kit.ButtonHeight)
}

func (t *tab) CreateRenderer() fyne.WidgetRenderer {
	icon := kit.NewIcon(t.shape, kit.Ink)
	return &kit.Parts{Of: []fyne.CanvasObject{t.back, t.label, icon}, Place: func(size fyne.Size) {
		t.back.Resize(size)
		kit.Put(t.label, gap, 0, size.Width-t.trim(), size.Height)
		kit.Put(icon, size.Width-kit.IconSize-6, (size.Height-kit.IconSize)/2, kit.IconSize, kit.IconSize)
	}}
}
