package decide

import (
	"iter"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"perch/sessions/decision"
	"perch/ui/kit"
)

const (
	rowHeight    = 17
	listingInset = 7
	gutterWidth  = 12
)

func codeFont() kit.Font { return kit.Font{Size: kit.TailSize, Mono: true} }

// row is as much of a line as fits across a listing.
type row struct {
	decision.Line
	// continues tells a wrapped line from a new one, which a shell would run as another command.
	continues bool
}

func wrap(lines []decision.Line, width float32) iter.Seq[row] {
	return func(yield func(row) bool) {
		for _, line := range lines {
			continues := false
			for piece := range codeFont().Break(strings.ReplaceAll(line.Text, "\t", "    "), width-2*listingInset-gutterWidth) {
				if !yield(row{decision.Line{Kind: line.Kind, Text: piece}, continues}) {
					return
				}
				continues = true
			}
		}
	}
}

func (r row) sign() string {
	switch {
	case r.continues:
		return "↪"
	case r.Kind == decision.Added:
		return "+"
	case r.Kind == decision.Removed:
		return "–"
	}
	return ""
}

// listing is a command, a diff or a plan. Only the rows in view are drawn.
type listing struct {
	*fyne.Container
	back   *kit.Box
	rows   []row
	gutter float32
	slots  []slot
}

// slot draws one row.
type slot struct {
	band       *kit.Box
	sign, text *kit.Text
}

func newListing(rows []row) *listing {
	l := &listing{rows: rows, back: kit.NewBox(kit.Terminal, 6)}
	l.back.SetOutline(kit.Line)
	l.Container = kit.Panel(l.back.Resize, l.back)
	if slices.ContainsFunc(rows, func(r row) bool { return r.sign() != "" }) {
		l.gutter = gutterWidth
	}
	return l
}

func (l *listing) height() float32 { return float32(len(l.rows))*rowHeight + 2*(listingInset-2) }

// view draws the rows that lie in a band of the listing's parent.
func (l *listing) view(top, height float32) {
	top -= l.Position().Y
	first := min(max(int(top/rowHeight)-1, 0), len(l.rows))
	end := min(max(int((top+height)/rowHeight)+1, first), len(l.rows))
	for len(l.slots) < end-first {
		s := slot{kit.NewBox(kit.Clear, 0), kit.NewText("", codeFont(), kit.Muted), kit.NewText("", codeFont(), kit.Ink)}
		l.slots, l.Objects = append(l.slots, s), append(l.Objects, s.band, s.sign, s.text)
	}
	width := l.Size().Width
	for i := first; i < end; i++ {
		r, s, y := l.rows[i], l.slots[i%len(l.slots)], float32(i)*rowHeight+listingInset-2
		fill, ink := kit.Clear, kit.Ink
		switch r.Kind {
		case decision.Added:
			fill = kit.Added
		case decision.Removed:
			fill = kit.Removed
		case decision.Note, decision.Gap:
			ink = kit.Muted
		}
		s.band.SetFill(fill)
		s.sign.Set(r.sign(), kit.Muted)
		s.text.Set(r.Text, ink)
		kit.Put(s.band, 1, y, width-2, rowHeight)
		kit.Put(s.sign, listingInset-1, y, gutterWidth, rowHeight)
		kit.Put(s.text, listingInset+l.gutter, y, width-listingInset-l.gutter, rowHeight)
	}
	canvas.Refresh(l.back)
}
