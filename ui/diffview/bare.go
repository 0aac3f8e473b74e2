package diffview

import (
	"context"
	"math"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"perch/internal/tool/diff"
	"perch/ui/kit"
)

// Bare is the lines of a diff of one file, with no bar and no list of files.
type Bare struct {
	widget.BaseWidget
	sheet *sheet
}

// NewBare returns a view of nothing.
func NewBare(config Config) *Bare {
	b := &Bare{sheet: newSheet(config, func() {})}
	b.ExtendBaseWidget(b)
	return b
}

// FollowFonts is as a View's.
func (b *Bare) FollowFonts(ctx context.Context) { followFonts(ctx, b.sheet.config.Fonts, b.Refresh) }

// Open shows a document from its top.
func (b *Bare) Open(d *Document) { b.sheet.show(d, false) }

// ContentHeight is the height that would show every line at the present width.
func (b *Bare) ContentHeight() float32 {
	return float32(math.Ceil(float64(b.sheet.page.rows()+1) * b.sheet.rowHeight()))
}

// Scroll moves the view for Up, Down, Page Up, Page Down, Home and End, and reports whether the key was one of them.
func (b *Bare) Scroll(key fyne.KeyName) bool {
	s := b.sheet
	page := max(math.Floor(s.screen())-1, 1)
	by, scrolls := map[fyne.KeyName]float64{
		fyne.KeyUp: -3, fyne.KeyDown: 3, fyne.KeyPageUp: -page, fyne.KeyPageDown: page, fyne.KeyHome: -s.row(), fyne.KeyEnd: s.end(),
	}[key]
	s.scrollTo(s.row() + by)
	return scrolls
}

// CreateRenderer implements fyne.Widget.
func (b *Bare) CreateRenderer() fyne.WidgetRenderer {
	return &kit.Parts{Of: []fyne.CanvasObject{b.sheet.Container}, Place: func(size fyne.Size) {
		b.sheet.Resize(size)
		b.sheet.show(b.sheet.page.Document, true)
	}}
}

// Whole reports whether every line is short enough to be drawn in full.
func (d *Document) Whole() bool {
	return len(d.entries) > 0 && !slices.ContainsFunc(d.Files, func(f diff.File) bool { return f.Err != nil }) &&
		!slices.ContainsFunc(d.entries, func(e entry) bool { return len(e.Text) > longestLine })
}
