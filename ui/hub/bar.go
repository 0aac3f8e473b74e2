package hub

import (
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"perch/ui/glyph"
	"perch/ui/kit"
	"perch/ui/present"
)

const (
	barHeight   float32 = 44
	gap         float32 = 10
	longestName float32 = 220
)

// bar has the workspace switcher, the screens' tabs, and the tools.
type bar struct {
	*fyne.Container
	shield   *shield
	switcher *tab
	tabs     []*tab
	counts   *kit.Text
	rule     *kit.Box
	// fixed is what always shows, common the tools of every screen, and tools all those that show now.
	fixed, common, tools []fyne.CanvasObject
}

func newBar(w *window) *bar {
	b := &bar{
		shield: newShield(), switcher: newTab("", glyph.Down, w.showSwitcher), rule: kit.NewBox(kit.Line, 0),
		counts: kit.NewText("", kit.Font{Size: kit.TailSize}, kit.Muted),
		common: []fyne.CanvasObject{
			kit.NewIconButton(glyph.Plus, w.newSession),
			kit.NewIconButton(glyph.Search, func() { w.hub.Palette.Show(w.origin()) }),
			kit.NewIconButton(glyph.Sliders, w.hub.Commands.ShowSettings),
		},
	}
	b.Container = kit.Panel(b.place)
	b.fixed = []fyne.CanvasObject{b.shield, b.switcher, b.counts, b.rule}
	for _, s := range w.screens {
		t := newTab(s.Title(), glyph.None, func() { w.turnTo(s) })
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
	var counts []string
	for tone, n := range present.Count(v.sessions) {
		if n > 0 {
			counts = append(counts, strconv.Itoa(n)+" "+present.Tone(tone).String())
		}
	}
	b.counts.Set(strings.Join(counts, " · "), kit.Muted)
	b.switcher.label.Set(v.name, kit.Ink)
	b.place(b.Size())
}

func (b *bar) place(size fyne.Size) {
	const y = (barHeight - kit.ButtonHeight) / 2
	b.shield.Resize(size)
	kit.Put(b.rule, 0, size.Height-1, size.Width, 1)
	left, right := gap/2, size.Width-gap
	for _, t := range append([]*tab{b.switcher}, b.tabs...) {
		kit.Put(t, left, y, t.width(), kit.ButtonHeight)
		left += t.width() + gap/2
	}
	for _, tool := range slices.Backward(b.tools) {
		width := tool.MinSize().Width
		kit.Put(tool, right-width, y, width, kit.ButtonHeight)
		right -= width + gap/2
	}
	width := min(b.counts.Width(), right-left-2*gap)
	kit.Put(b.counts, right-gap-width, y, width, kit.ButtonHeight)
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
	if t.current = current; current {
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

func (t *tab) width() float32 { return min(t.label.Width(), longestName) + t.trim() }

func (t *tab) CreateRenderer() fyne.WidgetRenderer {
	icon := kit.NewIcon(t.shape, kit.Ink)
	return &kit.Parts{Of: []fyne.CanvasObject{t.back, t.label, icon}, Place: func(size fyne.Size) {
		t.back.Resize(size)
		kit.Put(t.label, gap, 0, size.Width-t.trim(), size.Height)
		kit.Put(icon, size.Width-kit.IconSize-6, (size.Height-kit.IconSize)/2, kit.IconSize, kit.IconSize)
	}}
}
