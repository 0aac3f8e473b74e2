// Package markdown shows GitHub-flavoured Markdown that someone else wrote.
//
// It reads no file and fetches nothing: an image is a link. It hides nothing that a model given the
// same text would read: HTML, comments, addresses and invisible characters are all spelled out.
// Only http and https links open. A text that would be slow to parse is shown unformatted, and past
// 2 MB it is cut; the view says so.
package markdown

import (
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"

	"perch/ui/kit"
)

// maxAtOnce is the longest text that is parsed on the UI thread.
const maxAtOnce = 4 << 10

// View is a text that wraps and scrolls. It has no background and no padding of its own.
type View struct {
	widget.BaseWidget
	text     string
	page     page
	sheet    sheet
	scroller *kit.Scroller
	// async runs slow work off the UI thread, and then its result on it.
	async func(work func() (then func()))
}

// NewView returns an empty view. A click on a link calls openLink with an http or https address.
func NewView(openLink func(url string)) *View {
	v := &View{sheet: sheet{open: openLink}, scroller: kit.NewScroller(), page: page{ruler: ruler{}}}
	v.async = func(work func() func()) { go func() { kit.Do(work()) }() }
	v.scroller.OnScrolled = func(fyne.Position) { v.draw() }
	v.ExtendBaseWidget(v)
	return v
}

// SetText shows a text from its top. It does nothing if the text is the same.
func (v *View) SetText(text string) {
	if text == v.text {
		return
	}
	v.text = text
	if len(text) <= maxAtOnce {
		v.show(parse(text))
		return
	}
	v.show(nil)
	v.async(func() func() {
		blocks := parse(text)
		return func() {
			if v.text == text {
				v.show(blocks)
			}
		}
	})
}

// Text returns what SetText was last given.
func (v *View) Text() string { return v.text }

// ContentHeight is the height that would show all of the text at the present width. It is
// a guess for a text that is much longer than the view, or still being parsed.
func (v *View) ContentHeight() float32 {
	if len(v.text) > maxAtOnce {
		return max(v.page.height(), v.Size().Height)
	}
	return v.page.height()
}

func (v *View) show(blocks []block) {
	v.page.blocks, v.page.strips = blocks, nil
	v.scrollTo(0)
}

// Scroll moves the view for Up, Down, Page Up, Page Down, Home and End, and reports whether the key
// was one of them. The view never takes the focus, so its owner passes keys on.
func (v *View) Scroll(key fyne.KeyName) bool {
	step := 2 * style{}.lineHeight()
	y, screen := v.scroller.Offset.Y, max(v.Size().Height-step, step)
	switch key {
	case fyne.KeyUp:
		y -= step
	case fyne.KeyDown:
		y += step
	case fyne.KeyPageUp:
		y -= screen
	case fyne.KeyPageDown:
		y += screen
	case fyne.KeyHome:
		y = 0
	case fyne.KeyEnd:
		y = math.MaxFloat32
	default:
		return false
	}
	v.scrollTo(y)
	return true
}

func (v *View) scrollTo(y float32) {
	v.scroller.Offset.Y = max(y, 0)
	v.draw()
	v.scroller.Refresh()
}

func (v *View) draw() {
	size, offset := v.Size(), &v.scroller.Offset.Y
	if size.Width <= 0 {
		return
	}
	if v.page.width != size.Width {
		v.page.width, v.page.strips = size.Width, nil
	}
	v.page.between(*offset, *offset+2*size.Height) // a screen ahead, so that the end is known before it shows
	*offset = max(min(*offset, v.page.height()-size.Height), 0)
	v.scroller.Area.Objects = v.sheet.draw(&v.page, *offset, *offset+size.Height)
	v.scroller.SetHeight(v.page.height())
	canvas.Refresh(v)
}

// Refresh implements fyne.Widget. It is called when the theme changes.
func (v *View) Refresh() {
	v.draw()
	v.BaseWidget.Refresh()
}

// CreateRenderer implements fyne.Widget.
func (v *View) CreateRenderer() fyne.WidgetRenderer {
	return &kit.Parts{Of: []fyne.CanvasObject{v.scroller.Scroll}, Place: func(size fyne.Size) {
		v.scroller.Resize(size)
		v.draw()
	}}
}
