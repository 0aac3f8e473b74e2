package markdown

import (
	"sort"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"perch/ui/glyph"
	"perch/ui/kit"
)

// pool returns objects, and keeps them for the next drawing.
type pool[T fyne.CanvasObject] struct {
	all  []T
	lent int
}

func (p *pool[T]) take(create func() T) T {
	if p.lent == len(p.all) {
		p.all = append(p.all, create())
	}
	p.lent++
	return p.all[p.lent-1]
}

// collect appends what was lent, and takes it back.
func (p *pool[T]) collect(objects []fyne.CanvasObject) []fyne.CanvasObject {
	for _, o := range p.all[:p.lent] {
		objects = append(objects, o)
	}
	p.lent = 0
	return objects
}

// sheet draws the part of a page that is in view.
type sheet struct {
	// open is nil if the owner takes the clicks on links.
	open func(url string)
	// origin is where the page's corner is drawn.
	origin fyne.Position
	// underlay, if set, draws what goes between a line's chips and its letters.
	underlay func(line)

	rects pool[*canvas.Rectangle]
	texts pool[*canvas.Text]
	icons pool[*kit.Icon]
	links pool[*link]
}

func (s *sheet) draw(p *page, top, bottom float32) []fyne.CanvasObject {
	s.add(p, top, bottom)
	return s.collect()
}

// collect returns all that was added since the last call.
func (s *sheet) collect() []fyne.CanvasObject {
	return s.links.collect(s.icons.collect(s.texts.collect(s.rects.collect(nil))))
}

func (s *sheet) put(o fyne.CanvasObject, x, y, width, height float32) {
	kit.Put(o, s.origin.X+x, s.origin.Y+y, width, height)
}

func (s *sheet) icon(shape glyph.Shape, ink kit.Token, x, y float32) {
	icon := s.icons.take(func() *kit.Icon { return kit.NewIcon(shape, ink) })
	icon.Set(shape, ink)
	s.put(icon, x, y, kit.IconSize, kit.IconSize)
}

func (s *sheet) add(p *page, top, bottom float32) {
	for _, strip := range p.between(top, bottom) {
		for _, sh := range strip.shapes {
			if sh.icon != glyph.None {
				s.icon(sh.icon, sh.fill, sh.x, sh.y)
			} else if from, to := max(sh.y, top-indent), min(sh.y+sh.height, bottom+indent); from < to {
				s.fill(sh.fill, sh.x, from, sh.width, to-from)
			}
		}
		for _, lines := range strip.columns {
			i := sort.Search(len(lines), func(i int) bool { return lines[i].y+lines[i].height > top })
			for ; i < len(lines) && lines[i].y < bottom; i++ {
				s.write(lines[i])
			}
		}
	}
}

func (s *sheet) fill(colour kit.Token, x, y, width, height float32) {
	rect := s.rects.take(func() *canvas.Rectangle { return &canvas.Rectangle{} })
	rect.FillColor, rect.CornerRadius = kit.Color(colour), 0
	if min(width, height) > 8 {
		rect.CornerRadius = 4
	}
	s.put(rect, x, y, width, height)
}

func (s *sheet) write(l line) {
	x := l.x
	for _, span := range l.spans {
		ink := kit.Ink
		if span.muted {
			ink = kit.Muted
		}
		if span.failed {
			ink = kit.Failed
		}
		size := fyne.MeasureText(span.text, span.size(), span.face())
		middle := l.y + l.height/2
		text := s.texts.take(func() *canvas.Text { return &canvas.Text{} })
		text.Text, text.TextSize, text.TextStyle, text.Color = span.text, span.size(), span.face(), kit.Color(ink)
		y := middle - size.Height/2
		if span.mono {
			y++ // its font has room below
		}
		s.put(text, x, y, size.Width, size.Height)
		if span.chip {
			s.fill(kit.Selected, x-1, l.y+1, size.Width+2, l.height-2)
		}
		if span.struck {
			s.fill(ink, x, middle+1, size.Width, 1)
		}
		if span.link != "" {
			s.fill(kit.Muted, x, middle+span.size()/2+1, size.Width, 1)
		}
		if span.link != "" && s.open != nil {
			area := s.links.take(s.newLink)
			area.url = span.link
			s.put(area, x, l.y, size.Width, l.height)
		}
		x += size.Width
	}
	if s.underlay != nil {
		s.underlay(l)
	}
}

// link lies over a link's words and takes the click.
type link struct {
	widget.BaseWidget
	url  string
	open func(url string)
}

func (s *sheet) newLink() *link {
	l := &link{open: s.open}
	l.ExtendBaseWidget(l)
	return l
}

func (l *link) Tapped(*fyne.PointEvent) { l.open(l.url) }
func (*link) Cursor() desktop.Cursor    { return desktop.PointerCursor }

func (*link) CreateRenderer() fyne.WidgetRenderer { return &kit.Parts{Place: func(fyne.Size) {}} }
