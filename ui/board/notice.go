package board

import (
	"fyne.io/fyne/v2"

	"perch/ui/glyph"
	"perch/ui/kit"
)

const gap float32 = 10

var (
	headingFont = kit.Font{Size: 16, Bold: true}
	textFont    = kit.Font{Size: kit.NameSize}
	smallFont   = kit.Font{Size: kit.TailSize}
)

// wording is what a notice says. The zero one hides it.
type wording struct {
	heading, advice string
	button          *kit.Button
}

// A notice stands in the middle of a screen that has no cards to show, says why, and offers the next step.
type notice struct {
	*fyne.Container
	says wording
}

func newNotice() *notice {
	n := &notice{}
	n.Container = kit.Panel(n.place)
	return n
}

func (n *notice) say(says wording) {
	if says != n.says {
		n.says = says
		n.Refresh()
	}
}

func (n *notice) place(size fyne.Size) {
	if n.Objects = nil; n.says.heading == "" {
		return
	}
	const emblem, roomy = 48, 260
	var y float32
	centre := func(o fyne.CanvasObject, width, height, below float32) {
		kit.Put(o, float32(int(size.Width-width)/2), y, width, height)
		n.Objects, y = append(n.Objects, o), y+height+below
	}
	if size.Height > roomy {
		centre(kit.NewIcon(glyph.Columns, kit.Border), emblem, emblem, 14)
	}
	centre(kit.NewText(n.says.heading, headingFont, kit.Ink), min(headingFont.Width(n.says.heading), size.Width-2*gap), 24, 4)
	for _, line := range textFont.Wrap(n.says.advice, min(size.Width-4*gap, 560)) {
		centre(kit.NewText(line, textFont, kit.Muted), textFont.Width(line), 20, 0)
	}
	if b := n.says.button; b != nil {
		y += 18
		centre(b, b.MinSize().Width, kit.ButtonHeight, 0)
	}
	top := float32(int(max(size.Height-y, 0) * 0.45))
	for _, o := range n.Objects {
		o.Move(o.Position().AddXY(0, top))
	}
}

func primaryButton(label string, tap func()) *kit.Button {
	b := kit.NewButton(label, tap)
	b.SetPrimary(true)
	return b
}

// A banner says, above the columns, why the board cannot be read.
type banner struct {
	*fyne.Container
	fault string
	width float32
}

// show returns the banner's height, which is zero with no fault.
func (b *banner) show(fault string, width float32, remedies func() kit.Commands) float32 {
	if fault == b.fault && width == b.width {
		return b.Size().Height
	}
	b.fault, b.width, b.Objects = fault, width, nil
	var height float32
	if fault != "" {
		back := kit.NewBox(kit.Removed, 6)
		text := kit.Column{X: 14, Y: gap, Width: width - 28, Objects: []fyne.CanvasObject{back}}
		text.Add("This board cannot be read, so Perch changes nothing in it", kit.Font{Size: kit.NameSize, Bold: true}, kit.Ink, 2)
		text.Add(fault, smallFont, kit.Ink, 8)
		text.AddButtons(gap, buttons(remedies())...)
		back.Resize(fyne.NewSize(width, text.Y))
		b.Objects, height = text.Objects, text.Y+gap
	}
	kit.Put(b.Container, gap, gap, width, height)
	b.Refresh()
	return height
}

func buttons(table kit.Commands) (row []*kit.Button) {
	for _, c := range table {
		row = append(row, kit.NewButton(c.Label, c.Run))
	}
	return row
}
