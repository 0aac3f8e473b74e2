package markdown

import (
	"sort"

	gfm "github.com/yuin/goldmark/extension/ast"

	"perch/ui/glyph"
	"perch/ui/kit"
)

const (
	indent     float32 = 22
	blockGap   float32 = 10
	codeInset  float32 = 8
	cellInset  float32 = 8
	leastWidth float32 = 60
	// scrollbarRoom is kept clear on the right.
	scrollbarRoom float32 = 10
)

// shape is a band, a bar or a task's box.
type shape struct {
	x, y, width, height float32
	fill                kit.Token
	icon                glyph.Shape
}

// strip is a block that has been laid out. The lines of each column run from the top down.
type strip struct {
	bottom  float32
	shapes  []shape
	columns [][]line
}

// page lays out blocks at one width, no further than they are looked at.
type page struct {
	blocks []block
	width  float32
	ruler  ruler
	strips []strip
	// columns are the widths in the table that is being laid out.
	columns []float32
}

func (p *page) bottom() float32 {
	if len(p.strips) == 0 {
		return 0
	}
	return p.strips[len(p.strips)-1].bottom
}

// height guesses that what is not laid out yet is like the rest.
func (p *page) height() float32 {
	return p.bottom() * (float32(len(p.blocks)) / float32(max(len(p.strips), 1)))
}

// between returns the strips in a band of the page.
func (p *page) between(top, bottom float32) []strip {
	for len(p.strips) < len(p.blocks) && p.bottom() <= bottom {
		p.strips = append(p.strips, p.lay(len(p.strips)))
	}
	at := func(y float32) int {
		return sort.Search(len(p.strips), func(i int) bool { return p.strips[i].bottom > y })
	}
	return p.strips[at(top):min(at(bottom)+1, len(p.strips))]
}

func (p *page) lay(index int) (s strip) {
	b, top := p.blocks[index], p.bottom()
	var above margin
	if index > 0 {
		above = p.blocks[index-1].margin
		if !b.tight {
			top += blockGap
		}
		if b.kind == heading {
			top += blockGap / 2
		}
	}
	x := float32(len(b.margin)) * indent
	width := max(p.width-x-scrollbarRoom, leastWidth)
	switch b.kind {
	case rule:
		s.bottom = top + blockGap
		s.shapes = []shape{{x: x, y: top + blockGap/2, width: width, height: 1, fill: kit.Border}}
	case code:
		s.write(p.ruler, b, 0, x+codeInset, top+codeInset, width-2*codeInset)
		s.bottom += codeInset
		s.shapes = []shape{{x: x, y: top, width: width, height: s.bottom - top, fill: kit.Selected}}
	case tableRow:
		if index == 0 || p.blocks[index-1].table != b.table {
			p.columns = p.share(b.table, width)
		}
		p.layRow(&s, b, x, top, width)
	case label:
		s.writeLabel(p.ruler, b, x, top, width)
	default:
		s.write(p.ruler, b, 0, x, top, width)
	}
	for depth, container := range b.margin {
		if container == '>' {
			from := top
			if len(above) > depth && above[depth] == '>' {
				from = p.bottom()
			}
			s.shapes = append(s.shapes, shape{x: float32(depth)*indent + 4, y: from, width: 3, height: s.bottom - from, fill: kit.Border})
		}
	}
	if b.box != glyph.None {
		s.shapes = append(s.shapes, shape{x - indent + 1, top + 2, kit.IconSize, kit.IconSize, kit.Muted, b.box})
	} else if b.marker != "" {
		marker, _ := p.ruler.next([]span{{b.marker, style{muted: true}}}, place{}, p.width)
		marker.x, marker.y, marker.start = max(x-marker.width-6, 0), top, -1
		s.columns = append(s.columns, []line{marker})
	}
	return s
}

// write adds a cell as a column of text, and returns its lines.
func (s *strip) write(widths ruler, b block, cell int, x, y, width float32) (lines []line) {
	spans, spanStart := b.cells[cell], 0
	if b.starts != nil {
		spanStart = b.starts[cell]
	}
	for at := (place{}); len(lines) == 0 || at.span < len(spans); {
		l, next := widths.next(spans, at, width)
		l.x, l.y, l.start = x, y, spanStart+at.offset
		for _, passed := range spans[at.span:next.span] {
			spanStart += len(passed.text)
		}
		lines, y, at = append(lines, l), y+l.height, next
	}
	s.columns, s.bottom = append(s.columns, lines), max(s.bottom, y)
	return lines
}

func (s *strip) writeLabel(widths ruler, b block, x, y, width float32) {
	ellipsis := span{"…", style{muted: true}}
	l, rest := widths.next(b.cells[0], place{}, width-widths.advance('…', ellipsis.style))
	if rest.span < len(b.cells[0]) {
		l.spans = append(l.spans, ellipsis)
	}
	l.x, l.y, l.start = x, y, b.starts[0]
	s.columns, s.bottom = [][]line{{l}}, y+l.height
}

func (p *page) layRow(s *strip, b block, x, top, room float32) {
	const padding = cellInset / 2
	right, y := x, top+padding
	for i := range b.cells {
		if p.columns == nil { // too many to stand side by side
			s.write(p.ruler, b, i, x+cellInset, y, room-2*cellInset)
			right, y = x+room, s.bottom
			continue
		}
		width := p.columns[i] - 2*cellInset
		lines := s.write(p.ruler, b, i, right+cellInset, y, width)
		for j := range lines {
			switch spare := width - lines[j].width; b.table.align[i] {
			case gfm.AlignRight:
				lines[j].x += spare
			case gfm.AlignCenter:
				lines[j].x += spare / 2
			}
		}
		right += p.columns[i]
	}
	s.bottom += padding
	s.shapes = []shape{{x: x, y: s.bottom - 1, width: right - x, height: 1, fill: kit.Border}}
}

// share gives each column its longest word, and what room is left to those that have more to say.
func (p *page) share(t *table, room float32) []float32 {
	count := len(t.align)
	if float32(count)*leastWidth*2/3 > room {
		return nil
	}
	least, most := make([]float32, count), make([]float32, count)
	for _, row := range t.rows {
		for i, cell := range row {
			whole, word := p.ruler.natural(cell)
			most[i] = max(most[i], whole+2*cellInset)
			least[i] = max(least[i], min(word+2*cellInset, room/float32(count)))
		}
	}
	var wanted float32
	for i := range least {
		room, wanted = room-least[i], wanted+most[i]-least[i]
	}
	for i := range least {
		least[i] += (most[i] - least[i]) * min(room/max(wanted, 1), 1)
	}
	return least
}
