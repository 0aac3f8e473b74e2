package decide

import (
	"image"
	"math"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"perch/ui/diffview"
	"perch/ui/glyph"
	"perch/ui/kit"
	"perch/ui/native"
	"perch/ui/popup"
	"perch/ui/present"
)

const (
	reviewWidth  = 680
	reviewMargin = 14
	titleHeight  = 40
	// ringRoom keeps the mark round an option clear of the scroller's edge.
	ringRoom = 3
)

// Review is the pane that shows a request whole, however long it is.
type Review struct {
	overlay native.Overlay
	pane    *popup.Pane
	guard   ClickGuard
	// changed is notified when the pane opens, and when the user closes it.
	changed func()

	form     *Form
	revision int
	title    string
	beside   image.Rectangle
	scroll   *kit.Scroller
	body     *Sheet
	controls kit.Controls

	content content // nil if the request has only lines
	diff    *diffview.Bare
	async   kit.Async
}

// NewReview returns a review that appears in a panel overlay.
func NewReview(overlay native.Overlay, after kit.After, now func() time.Time, changed func()) *Review {
	r := &Review{overlay: overlay, pane: popup.NewPane(overlay, after), guard: ClickGuard{Now: now}, changed: changed}
	overlay.Window().Canvas().SetOnTypedKey(r.typedKey)
	r.pane.OnClosed = func() {
		if r.form != nil {
			r.form = nil
			changed()
		}
	}
	return r
}

// Open shows a form beside a rectangle of the screen, and takes the keyboard. If the
// pane then closes with the keyboard still its own, it calls closed, which should pass it on.
func (r *Review) Open(form *Form, title string, beside image.Rectangle, openLink func(url string), closed func()) {
	r.form, r.title, r.beside = form, title, beside
	r.guard = ClickGuard{Now: r.guard.Now} // the buttons of another form may still be on view
	r.readContent(openLink, func() {
		r.draw()
		r.pane.TakeKeyboard(closed)
		r.changed()
	})
}

// Form returns the form that is showing, or nil.
func (r *Review) Form() *Form { return r.form }

// Follow turns to the page that the form is at.
func (r *Review) Follow() {
	if r.form != nil && r.form.revision != r.revision {
		r.draw()
	}
}

// Close takes the pane away.
func (r *Review) Close() {
	r.form = nil
	r.pane.Close()
}

func (r *Review) guarded(do func()) func() {
	return func() {
		if r.form != nil && r.guard.Ready() {
			do()
		}
	}
}

func (r *Review) draw() {
	if r.overlay.Frame().Empty() { // the scale is not known until there is a window
		r.pane.Show(nil, fyne.NewSize(reviewWidth, titleHeight), r.beside)
	}
	area, scale := r.overlay.WorkArea(r.beside.Min), r.overlay.Window().Canvas().Scale()
	beside := max(area.Max.X-r.beside.Max.X, r.beside.Min.X-area.Min.X, area.Dx()/2)
	width := min(reviewWidth, float32(beside)/scale)

	p, surface := r.form.page(), Surface{Guarded: r.guarded}
	if r.content != nil {
		p.blocks[0] = p.blocks[0].onlyNotes()
	}
	slices.Reverse(p.blocks) // the rules of Always must not lie beneath a long request
	body := &Sheet{Column: kit.Column{X: ringRoom, Width: width - 2*reviewMargin}, form: r.form, surface: surface}
	foot := &Sheet{Column: kit.Column{X: reviewMargin, Width: body.Width}, form: r.form, surface: surface}
	body.addBody(p, math.MaxInt)
	room := float32(int(float32(area.Dy()) / scale * 0.7))
	viewHeight := min(body.Y, room)
	if r.content != nil {
		viewHeight = min(body.Y, room/2)
	}
	foot.Y = titleHeight + viewHeight + r.placeContent(titleHeight+viewHeight, body.Width, room-viewHeight) + 9
	if r.content != nil {
		foot.Objects = append(foot.Objects, r.content)
	}
	foot.addFooter(p)

	r.body, r.revision, r.controls = body, r.form.revision, kit.Controls{}
	for _, control := range slices.Concat(body.Controls, foot.Controls) {
		r.controls.Add(control)
	}
	r.scroll = kit.NewScroller()
	r.scroll.Area.Objects = body.Objects
	r.scroll.SetHeight(body.Y)
	r.scroll.OnScrolled = func(fyne.Position) { r.scrolled() }
	heading := r.title
	if n := len(r.form.request.Lines); viewHeight < body.Y && n > 1 {
		heading += " · " + present.Plural(n, "line")
	}
	title, dismiss := kit.NewText(heading, kit.Font{Size: kit.NameSize, Bold: true}, kit.Ink), kit.NewIconButton(glyph.Close, r.pane.Close)
	kit.Put(title, reviewMargin, 2, width-reviewMargin-titleHeight, titleHeight)
	kit.Put(dismiss, width-kit.ButtonHeight-7, 7, kit.ButtonHeight, kit.ButtonHeight)
	kit.Put(r.scroll.Scroll, reviewMargin-ringRoom, titleHeight, width-reviewMargin, viewHeight)
	r.scrolled()

	r.pane.Show(append(foot.Objects, title, dismiss, r.scroll.Scroll), fyne.NewSize(width, foot.Y+reviewMargin), r.beside)
	if foot.Field != nil {
		r.overlay.Window().Canvas().Focus(foot.Field)
	}
	r.guard.Reset()
}

func (r *Review) scrolled() {
	r.body.view(r.scroll.Offset.Y, r.scroll.Size().Height)
	if len(r.body.Controls) > 0 {
		r.guard.Reset()
	}
}

func (r *Review) scrollTo(top, height float32) {
	before := r.scroll.Offset
	kit.ScrollTo(r.scroll.Scroll, min(top, r.body.Y-height), height)
	if r.scroll.Offset != before {
		r.scrolled()
	}
}

func (r *Review) typedKey(e *fyne.KeyEvent) {
	if r.form == nil {
		return
	}
	if r.controls.TypedKey(e.Name) {
		if marked := r.controls.Marked(); slices.Contains(r.body.Controls, marked) {
			r.scrollTo(marked.Position().Y-ringRoom, marked.Size().Height+2*ringRoom)
		}
		return
	}
	view := r.scroll.Size().Height
	if r.content != nil && r.content.Scroll(e.Name) && view >= r.body.Y {
		return
	}
	steps := map[fyne.KeyName]float32{
		fyne.KeyUp: -3 * rowHeight, fyne.KeyDown: 3 * rowHeight,
		fyne.KeyPageUp: rowHeight - view, fyne.KeyPageDown: view - rowHeight,
		fyne.KeyHome: -r.body.Y, fyne.KeyEnd: r.body.Y,
	}
	if by, scrolls := steps[e.Name]; scrolls {
		r.scrollTo(r.scroll.Offset.Y+by, view)
	} else if e.Name == fyne.KeyEscape {
		r.pane.Close()
	}
}
