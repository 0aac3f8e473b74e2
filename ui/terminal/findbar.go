package terminal

import (
	"fmt"
	"time"

	"fyne.io/fyne/v2"

	"perch/internal/vt"
	"perch/ui/glyph"
	"perch/ui/kit"
)

const (
	findBarWidth float32 = 400
	// recountDelay limits how often a stream of output has the scrollback searched again.
	recountDelay = 300 * time.Millisecond
)

// findBar is the field and buttons that search a grid.
type findBar struct {
	*fyne.Container
	grid    *grid
	field   *kit.Field
	count   *kit.Text
	recount kit.Timer
	stale   bool
}

func newFindBar(g *grid, dismiss func()) *findBar {
	b := &findBar{grid: g, field: kit.NewField("Find"), count: kit.NewText("", kit.Font{Size: kit.ChipSize}, kit.Muted)}
	b.field.OnChanged = func(string) {
		b.search()
		b.step(0)
	}
	b.field.OnKey = func(key fyne.KeyName) bool {
		enter, shift := key == fyne.KeyReturn || key == fyne.KeyEnter, g.host.modifiers()&fyne.KeyModifierShift != 0
		switch {
		case key == fyne.KeyEscape:
			dismiss()
		case key == fyne.KeyDown, enter && shift:
			b.step(1)
		case key == fyne.KeyUp, enter:
			b.step(-1)
		default:
			return false
		}
		return true
	}
	buttons := []fyne.CanvasObject{
		kit.NewIconButton(glyph.Left, func() { b.step(-1) }).WithHint("Previous match"),
		kit.NewIconButton(glyph.Right, func() { b.step(1) }).WithHint("Next match"),
		kit.NewIconButton(glyph.Close, dismiss).WithHint("Stop finding"),
	}
	b.Container = kit.Panel(func(size fyne.Size) {
		const side, countWidth = kit.ButtonHeight, 80
		x, y := size.Width-float32(len(buttons))*side, (size.Height-side)/2
		height := b.field.MinSize().Height
		kit.Put(b.field, 0, (size.Height-height)/2, x-countWidth-gap, height)
		kit.Put(b.count, x-countWidth, 0, countWidth, size.Height)
		for i, button := range buttons {
			kit.Put(button, x+float32(i)*side, y, side, side)
		}
	}, append([]fyne.CanvasObject{b.field, b.count}, buttons...)...)
	b.Hide()
	return b
}

// search marks the matches while the bar is shown, and none once it is hidden.
func (b *findBar) search() {
	b.recount.Stop()
	b.stale = false
	query := b.field.Text
	if !b.Visible() {
		query = ""
	}
	b.grid.find(query)
	b.showCount()
}

// searchSoon is for when the text searched has changed.
func (b *findBar) searchSoon() {
	if b.Visible() && !b.stale {
		b.stale = true
		b.recount.Start(recountDelay, b.search)
	}
}

func (b *findBar) step(by int) {
	b.grid.stepMatch(by)
	b.showCount()
}

func (b *findBar) showCount() {
	text := ""
	switch n := len(b.grid.search.matches); {
	case n == vt.MaxMatches:
		text = fmt.Sprintf("%d of many", b.grid.search.index()+1)
	case n > 0:
		text = fmt.Sprintf("%d of %d", b.grid.search.index()+1, n)
	case b.field.Text != "":
		text = "No matches"
	}
	b.count.Set(text, kit.Muted)
}
