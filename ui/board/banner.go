package board

import (
	"fyne.io/fyne/v2"

	"perch/ui/kit"
)

const gap float32 = 10

var (
	textFont  = kit.Font{Size: kit.NameSize}
	smallFont = kit.Font{Size: kit.TailSize}
)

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
