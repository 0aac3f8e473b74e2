package steps

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"perch/internal/base/latest"
	"perch/internal/base/plain"
	"perch/ui/kit"
)

const (
	outputHeight = 150
	// keptLines is how much of the end of the output can be scrolled through.
	keptLines = 300
	inset     = 8
)

// output shows the end of what a step prints.
type output struct {
	*fyne.Container
	scroller *kit.Scroller
	lines    latest.Value[[]string]
}

func newOutput() *output {
	o, back := &output{scroller: kit.NewScroller()}, kit.NewBox(kit.Terminal, 6)
	back.SetOutline(kit.Line)
	o.Container = kit.Panel(func(size fyne.Size) {
		back.Resize(size)
		kit.Put(o.scroller.Scroll, 1, 1, size.Width-2, size.Height-2)
	}, back, o.scroller.Scroll)
	return o
}

// add is for one goroutine at a time.
func (o *output) add(line string) {
	lines := o.lines.Get()
	o.lines.Set(slices.Concat(lines[max(0, len(lines)+1-keptLines):], []string{plain.Unstyled(line)}))
}

func (o *output) show(lines []string) {
	font, ink, width := kit.Font{Size: kit.TailSize, Mono: true}, kit.Ink, o.Size().Width-2*inset
	if len(lines) == 0 {
		lines, font.Mono, ink = []string{"What git and your hooks print shows here."}, false, kit.Muted
	}
	var rows []string
	for _, line := range lines {
		rows = slices.AppendSeq(rows, font.Break(strings.ReplaceAll(line, "\t", "    "), width))
	}
	area, y := o.scroller.Area, float32(inset)
	area.Objects = nil
	for _, row := range rows[max(0, len(rows)-keptLines):] {
		text := kit.NewText(row, font, ink)
		kit.Put(text, inset, y, width, font.LineHeight())
		area.Objects, y = append(area.Objects, text), y+font.LineHeight()
	}
	o.scroller.SetHeight(y + inset)
	o.scroller.Refresh()
	o.scroller.ScrollToBottom()
}
