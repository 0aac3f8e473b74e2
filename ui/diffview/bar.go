package diffview

import (
	"fyne.io/fyne/v2"

	"perch/ui/glyph"
	"perch/ui/kit"
)

const barHeight = 34

func pathFont() kit.Font { return kit.Font{Size: kit.TailSize, Mono: true} }

// bar names the file at the top of the view.
type bar struct {
	*fyne.Container
	back, rule     *kit.Box
	files, copy    *kit.Segment
	path, detail   *kit.Text
	previous, next *kit.IconButton
	whole          string // the path
}

func newBar(v *View) *bar {
	b := &bar{
		back: kit.NewBox(kit.Tile, 0), rule: kit.NewBox(kit.Line, 0),
		files: kit.NewSegment("Files", v.toggleFiles), copy: kit.NewSegment("Copy", v.copy),
		path: kit.NewText("", pathFont(), kit.Ink), detail: kit.NewText("", kit.Font{Size: kit.ChipSize}, kit.Muted),
		previous: kit.NewIconButton(glyph.Left, func() { v.stepFile(-1) }).WithHint("Previous file"), next: kit.NewIconButton(glyph.Right, func() { v.stepFile(1) }).WithHint("Next file"),
	}
	b.Container = kit.Panel(b.place, b.back, b.rule, b.files, b.path, b.detail, b.copy, b.previous, b.next)
	return b
}

func (b *bar) show(path, detail string) {
	if path != b.whole || detail != b.detail.String() {
		b.whole = path
		b.detail.Set(detail, kit.Muted)
		b.place(b.Size())
	}
}

func (b *bar) place(size fyne.Size) {
	const y, height, space = 4, barHeight - 9, 8
	b.back.Resize(size)
	kit.Put(b.rule, 0, size.Height-1, size.Width, 1)
	kit.Put(b.files, 5, y, b.files.Width(), height)
	left, right := 5+b.files.Width()+space, size.Width-5
	last := func(o fyne.CanvasObject, width float32) {
		right -= width
		kit.Put(o, right, y, width, height)
	}
	last(b.next, height)
	last(b.previous, height)
	last(b.copy, b.copy.Width())
	last(b.detail, min(b.detail.Width()+space, (right-left)/2))
	b.path.Set(keepEnd(b.whole, right-left-space), kit.Ink)
	kit.Put(b.path, left, y, right-left-space, height)
}

// keepEnd shortens a path from its start, as the name matters most.
func keepEnd(path string, width float32) string {
	runes, room := []rune(path), int(width/pathFont().Width("0000000000")*10)
	if len(runes) <= room || room < 1 {
		return path
	}
	return "…" + string(runes[len(runes)-room+1:])
}
