package sidebar

import (
	"slices"

	"fyne.io/fyne/v2"

	"perch/ui/glyph"
	"perch/ui/kit"
	"perch/ui/present"
)

const welcomeHeight = 210

// welcome stands in for the list while it loads and when it is empty.
type welcome struct {
	panel        *fyne.Container
	title, offer *kit.Text
	start        *kit.Button
}

func newWelcome(newSession func()) *welcome {
	w := &welcome{
		title: kit.NewText("Looking for sessions…", kit.Font{Size: kit.NameSize, Bold: true}, kit.Muted),
		offer: kit.NewText("", kit.Font{Size: kit.TailSize}, kit.Muted),
		start: kit.NewButton("New session", newSession),
	}
	w.start.SetPrimary(true)
	w.start.Hide()
	bird := kit.NewIcon(glyph.Bird, kit.Idle)
	w.panel = kit.Panel(func(size fyne.Size) {
		centre := func(o fyne.CanvasObject, y, width, height float32) {
			kit.Put(o, float32(int(size.Width-width)/2), y, width, height)
		}
		centre(bird, 24, 56, 56)
		centre(w.title, 92, w.title.Width(), 20)
		centre(w.offer, 114, w.offer.Width(), 18)
		centre(w.start, 148, w.start.MinSize().Width, kit.ButtonHeight)
	}, bird, w.title, w.offer, w.start)
	return w
}

func (w *welcome) set(loaded bool) {
	if loaded && !w.start.Visible() {
		w.title.Set("No sessions yet", kit.Ink)
		w.offer.Set("Start Claude Code in a project’s folder.", kit.Muted)
		w.start.Show()
		w.panel.Refresh()
	}
}

// footer spells out the problems below the list. Folded, it is only their mark.
type footer struct {
	panel    *fyne.Container
	problems []present.Problem
	folded   bool
	height   float32
}

func newFooter() *footer { return &footer{panel: kit.Panel(func(fyne.Size) {})} }

// set reports whether anything changed.
func (f *footer) set(problems []present.Problem, folded bool) bool {
	if folded == f.folded && slices.Equal(problems, f.problems) {
		return false
	}
	f.problems, f.folded = problems, folded
	const left, padding = 32, 10
	column := kit.Column{X: left, Width: fullWidth - left - headerMargin}
	for _, p := range problems {
		rule, mark := kit.NewBox(kit.Line, 0), kit.NewMark(present.Failed)
		column.Objects = append(column.Objects, rule, mark)
		kit.Put(rule, 0, column.Y, fullWidth, 1)
		if column.Y += padding; folded {
			kit.Put(mark, (foldedWidth-kit.IconSize)/2, column.Y, kit.IconSize, kit.IconSize)
			column.Y += kit.IconSize + padding
			break
		}
		kit.Put(mark, padding, column.Y, kit.IconSize, kit.IconSize)
		column.Add(p.Cause, kit.Font{Size: kit.TailSize, Bold: true}, kit.Ink, 3)
		column.Add(p.Fix, kit.Font{Size: kit.TailSize}, kit.Muted, 0)
		column.Y += padding
	}
	f.panel.Objects, f.height = column.Objects, column.Y
	f.panel.Refresh()
	return true
}
