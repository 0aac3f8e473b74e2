package prompts

import (
	"fyne.io/fyne/v2"

	"perch/ui/glyph"
	"perch/ui/kit"
)

func newEmptyState(compose func()) *fyne.Container {
	emblem := kit.NewIcon(glyph.RunNow, kit.Border)
	heading := kit.NewText("No saved prompts yet", kit.Font{Size: 16, Bold: true}, kit.Ink)
	advice := kit.NewText("Save what you ask often. Start it in one click, or have it run on a schedule.", kit.Font{Size: kit.NameSize}, kit.Muted)
	add := kit.NewButton("New prompt…", compose)
	add.SetPrimary(true)
	return kit.Panel(func(size fyne.Size) {
		top := float32(int(size.Height)/2 - 110)
		centre := func(o fyne.CanvasObject, y, width, height float32) {
			kit.Put(o, float32(int(size.Width-width)/2), top+y, width, height)
		}
		centre(emblem, 4, 56, 56)
		centre(heading, 78, heading.Width(), 24)
		centre(advice, 106, advice.Width(), 20)
		centre(add, 144, add.MinSize().Width, kit.ButtonHeight)
	}, emblem, heading, advice, add)
}
