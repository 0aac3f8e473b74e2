package sidebar

import (
	"fyne.io/fyne/v2"

	"perch/ui/glyph"
	"perch/ui/kit"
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
		w.offer.Set("Start an agent in a project’s folder.", kit.Muted)
		w.start.Show()
		w.panel.Refresh()
	}
}
