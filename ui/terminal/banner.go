package terminal

import (
	"fyne.io/fyne/v2"

	"perch/ui/kit"
)

const bannerHeight float32 = 52

// A banner says why a terminal has stopped, and offers the next step.
type banner struct {
	*fyne.Container
	title, cause *kit.Text
	buttons      []*kit.Button
}

// newBanner returns a hidden banner whose first button is the one to press.
func newBanner(buttons ...*kit.Button) *banner {
	b := &banner{
		title:   kit.NewText("", kit.Font{Size: kit.NameSize, Bold: true}, kit.Ink),
		cause:   kit.NewText("", kit.Font{Size: kit.TailSize}, kit.Muted),
		buttons: buttons,
	}
	ground := kit.NewBox(kit.Tile, 0)
	b.Container = kit.Panel(func(size fyne.Size) {
		ground.Resize(size)
		b.place(size)
	}, ground, b.title, b.cause)
	buttons[0].SetPrimary(true)
	for _, button := range buttons {
		b.Objects = append(b.Objects, button)
	}
	b.Hide()
	return b
}

func (b *banner) say(title string, ink kit.Token, cause string) {
	b.title.Set(title, ink)
	b.cause.Set(cause, kit.Muted)
	b.place(b.Size())
}

func (b *banner) place(size fyne.Size) {
	const line = 18
	right := size.Width - marginX
	for _, button := range b.buttons {
		width := button.MinSize().Width
		kit.Put(button, right-width, (size.Height-kit.ButtonHeight)/2, width, kit.ButtonHeight)
		right -= width + gap
	}
	top := size.Height/2 - line
	if b.cause.String() == "" {
		top += line / 2
	}
	kit.Put(b.title, marginX, top, right-marginX, line)
	kit.Put(b.cause, marginX, top+line, right-marginX, line)
}
