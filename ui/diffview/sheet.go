package diffview

import (
	"image"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"perch/internal/tool/diff/syntax"
	"perch/ui/kit"
)

// barRoom is left free on the right, for the scroll bar.
const barRoom = 12

// sheet is the scrolling lines: a picture of those on view, beside a scroll bar.
type sheet struct {
	*fyne.Container
	config    Config
	page      page
	painter   painter
	scale     float32
	picture   *canvas.Raster
	scrollbar *kit.Scrollbar
	pointer   *pointer
	// scrolled is how many rows lie above the view, before it is rounded to a pixel.
	scrolled float64
	// moved is notified whenever the sheet is drawn.
	moved func()

	// colours holds the spans of each block's lines, once the block has been on view.
	colours   [][][]syntax.Span
	colouring bool
	selection selection

	insets     []placedInset
	insetLayer *fyne.Container
}

func newSheet(config Config, moved func()) *sheet {
	s := &sheet{config: config, moved: moved}
	s.picture = canvas.NewRaster(s.paint)
	s.picture.ScaleMode = canvas.ImageScalePixels
	s.pointer = &pointer{sheet: s}
	s.pointer.ExtendBaseWidget(s.pointer)
	s.scrollbar = kit.NewScrollbar(func(rows int) { s.scrollTo(math.Ceil(s.scrolled) + float64(rows)) })
	s.insetLayer = container.NewWithoutLayout()
	clip := container.NewClip(s.insetLayer)
	clip.ExtendBaseWidget(clip) // until then, Fyne does not look inside it for a field to focus
	s.Container = kit.Panel(func(size fyne.Size) {
		clip.Resize(size)
		s.picture.Resize(size)
		s.pointer.Resize(size)
		kit.Put(s.scrollbar, size.Width-barRoom, 0, barRoom, size.Height)
		s.show(s.page.Document, true)
	}, s.picture, s.pointer, clip, s.scrollbar)
	return s
}

func (s *sheet) empty() bool { return s.page.Document == nil || len(s.page.entries) == 0 }

// show wraps a document to the sheet as it is now, and goes to its top or stays with the line that is there.
func (s *sheet) show(d *Document, keepPlace bool) {
	if d == nil {
		return
	}
	s.selection.made = s.selection.made && keepPlace
	earlier, top, into := s.page.Document, 0, 0.0
	if keepPlace && !s.empty() && len(d.entries) > 0 {
		top = s.top()
		into = s.row() - float64(s.page.tops[top])
	}
	if d != earlier {
		s.colours, s.selection = make([][][]syntax.Span, len(d.blocks)), s.selection.carry(earlier, d)
		s.locateInsets(d)
		if top > 0 {
			top = d.counterpart(earlier, top)
		}
	}
	s.painter.glyphs, s.scale = s.config.Fonts.Glyphs(s.config.Canvas)
	s.page.setGaps(s.fitInsets())
	s.page.wrap(d, int((s.Size().Width-barRoom)*s.scale)/s.painter.glyphs.Width)
	if s.empty() {
		s.scrollTo(0)
		return
	}
	s.scrollTo(min(float64(s.page.tops[top])+into, float64(s.page.tops[top+1])-0.01))
}

func (s *sheet) rowHeight() float64 { return float64(s.painter.glyphs.Height) / float64(s.scale) }

// row is how many rows lie above the view, and screen how many fit in it.
func (s *sheet) row() float64    { return float64(s.offset()) / float64(s.painter.glyphs.Height) }
func (s *sheet) screen() float64 { return float64(s.Size().Height) / s.rowHeight() }

// offset is in whole pixels, so that text stays sharp.
func (s *sheet) offset() int { return int(math.Round(s.scrolled * float64(s.painter.glyphs.Height))) }

func (s *sheet) top() int { return s.page.entryAt(int(s.row())) }

// end is the row at which the last line comes into view.
func (s *sheet) end() float64 { return max(float64(s.page.rows()+1)-s.screen(), 0) }

// scrollTo may go past the end, as far as brings the last file to the top, where the bar names it.
func (s *sheet) scrollTo(row float64) {
	var furthest float64
	if !s.empty() {
		furthest = max(s.end(), float64(s.page.tops[s.page.starts[len(s.page.starts)-1]]))
	}
	s.scrolled = min(max(row, 0), furthest)
	above := int(math.Ceil(s.scrolled))
	s.scrollbar.Set(kit.Extent{Above: above, Shown: int(s.screen()), Below: int(math.Ceil(furthest)) - above})
	s.draw()
}

// reveal scrolls by as little as it takes to bring the rows from top up to end into view.
func (s *sheet) reveal(top, end int) {
	s.scrollTo(min(max(s.scrolled, float64(end)-s.screen()), float64(top)))
}

func (s *sheet) draw() {
	s.placeInsets()
	s.picture.Refresh()
	s.colourNext()
	s.moved()
}

// colourNext colours the first visible block that has no colour yet. Blocks that have
// scrolled past are skipped.
func (s *sheet) colourNext() {
	if s.colouring || s.empty() {
		return
	}
	d := s.page.Document
	for _, e := range d.entries[s.top() : s.page.entryAt(int(s.row()+s.screen()))+1] {
		if e.role == code && s.colours[e.block] == nil {
			s.colouring = true
			colours, b := s.colours, d.blocks[e.block]
			s.config.Async(func() func() {
				spans := syntax.Spans(b.path, b.lines)
				return func() {
					colours[e.block], s.colouring = spans, false
					s.picture.Refresh()
					s.colourNext()
				}
			})
			return
		}
	}
}

func (s *sheet) paint(width, height int) image.Image {
	p, y := &s.painter, 0
	p.begin(width, height)
	if !s.empty() {
		for i := s.top(); i < len(s.page.entries) && y < height; i++ {
			e := s.page.entries[i]
			var spans []syntax.Span
			if e.role == code && s.colours[e.block] != nil {
				spans = s.colours[e.block][e.offset]
			}
			p.entry(&s.page, e, spans, s.selection.has(i), s.page.tops[i]*p.glyphs.Height-s.offset())
			y = s.page.tops[i+1]*p.glyphs.Height - s.offset()
			p.fill(image.Rect(0, y-s.page.gaps[i]*p.glyphs.Height, width, y), rgba(kit.Terminal))
		}
	}
	p.fill(image.Rect(0, max(min(y, height), 0), width, height), rgba(kit.Terminal))
	return &p.image
}

// pointer selects whole lines with a click or a drag, and scrolls them with the wheel.
type pointer struct {
	widget.BaseWidget
	sheet *sheet
	// onInset says that the button went down between the lines.
	onInset bool
}

func (p *pointer) rowAt(y float32) int   { return int(p.sheet.row() + float64(y)/p.sheet.rowHeight()) }
func (p *pointer) entryAt(y float32) int { return p.sheet.page.entryAt(p.rowAt(y)) }

func (p *pointer) MouseDown(e *desktop.MouseEvent) {
	s := p.sheet
	if s.empty() || e.Button != desktop.MouseButtonPrimary {
		return
	}
	if s.config.OnPress != nil {
		s.config.OnPress()
	}
	at := p.entryAt(e.Position.Y)
	if p.onInset = s.page.gaps[at] > 0 && p.rowAt(e.Position.Y) >= s.page.gapTop(at); p.onInset {
		return
	}
	next := selection{at, at, true}
	if e.Modifier&fyne.KeyModifierShift != 0 && s.selection.made {
		next.from = s.selection.from
	} else if next == s.selection {
		next.made = false
	}
	s.choose(next)
}

func (p *pointer) Dragged(e *fyne.DragEvent) {
	s := p.sheet
	if s.empty() || p.onInset {
		return
	}
	y := e.Position.Y
	s.selection.to, s.selection.made = p.entryAt(y), true
	beyond := min(y, 0) + max(y-s.Size().Height, 0)
	s.scrollTo(s.row() + float64(beyond)/s.rowHeight())
}

func (p *pointer) Scrolled(e *fyne.ScrollEvent) {
	if s := p.sheet; !s.empty() {
		s.scrollTo(s.scrolled - float64(e.Scrolled.DY)/s.rowHeight())
	}
}

func (*pointer) MouseUp(*desktop.MouseEvent) {}
func (*pointer) DragEnd()                    {}

func (*pointer) CreateRenderer() fyne.WidgetRenderer { return &kit.Parts{Place: func(fyne.Size) {}} }
